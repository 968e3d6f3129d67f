// The client's requests for instant replay, playback and recording.
using System;

namespace Camrig
{
public sealed partial class Client
{
    /// <summary>
    /// Starts or changes an instant replay on one camera. Only what is named changes. It goes
    /// `back` seconds behind live, to a pose's `time`, or to a time on your source clock. `speed` 0
    /// freezes it, and below 0 it runs backwards. It is live again when it catches up, or after
    /// `duration` seconds of action.
    /// </summary>
    public void SetPlayhead(string camera, double? back = null, double? time = null,
                            double? sourceTime = null, double? speed = null,
                            double? duration = null, Action<ServerError> done = null)
    {
        CheckNotBoth(nameof(back), back, nameof(time), time);
        CheckNotBoth(nameof(back), back, nameof(sourceTime), sourceTime);
        CheckNotBoth(nameof(time), time, nameof(sourceTime), sourceTime);
        var body = new Fields { ["camera"] = camera, ["back"] = back, ["time"] = time };
        body["sourceTime"] = sourceTime;
        body["speed"] = speed;
        body["duration"] = duration;
        Request("setPlayhead", body, done);
    }

    /// <summary>Ends the camera's instant replay, if it is in one.</summary>
    public void GoLive(string camera, Action<ServerError> done = null)
    {
        Request("setPlayhead", new Fields { ["camera"] = camera, ["live"] = true }, done);
    }

    /// <summary>
    /// Controls a room that plays a log, for all of its clients. With only `done`, it only asks.
    /// `time` seeks to a room time. `step` pauses, and moves by that many ticks either way.
    /// </summary>
    public void SetPlayback(bool? paused = null, double? time = null, int? step = null,
                            double? speed = null, bool? loop = null,
                            Action<Playback, ServerError> done = null)
    {
        CheckNotBoth(nameof(time), time, nameof(step), step);
        var body = new Fields { ["paused"] = paused, ["time"] = time, ["step"] = step };
        body["speed"] = speed;
        body["loop"] = loop;
        Ask("setPlayback", body, reply => new Playback(reply["playback"]), done);
    }

    /// <summary>What there is to replay, with all events and `camera`'s cuts from `from`
    /// on.</summary>
    public void GetTimeline(Action<Timeline, ServerError> done, string camera = "",
                            double? from = null)
    {
        AskForPage(new Timeline(), camera, from, done);
    }

    /// <summary>Starts a log of the room, unless one is being written.</summary>
    public void StartRecording(Action<Recording, ServerError> done = null)
    {
        Record("START", null, done);
    }

    /// <summary>Finishes the log, if there is one.</summary>
    public void StopRecording(Action<Recording, ServerError> done = null)
    {
        Record("STOP", null, done);
    }

    /// <summary>Writes at least the last `seconds`, or else minute, as a log of its own.</summary>
    public void SaveRecording(double? seconds = null, Action<Recording, ServerError> done = null)
    {
        Record("SAVE", seconds, done);
    }

    /// <summary>Whether the room is being recorded, to which file, and any fault.</summary>
    public void GetRecording(Action<Recording, ServerError> done) => Record("STATUS", null, done);

    static void CheckNotBoth(string name, double? value, string otherName, double? other)
    {
        if (value.HasValue && other.HasValue)
        {
            throw new ArgumentException($"{name} and {otherName} do not go together", name);
        }
    }

    void Record(string action, double? seconds, Action<Recording, ServerError> done)
    {
        var body = new Fields { ["action"] = action, ["seconds"] = seconds };
        Ask("record", body, reply => new Recording(reply["recording"]), done);
    }

    void AskForPage(Timeline whole, string camera, double? from, Action<Timeline, ServerError> done)
    {
        session.Request("getTimeline", new Fields { ["camera"] = camera, ["from"] = from },
                        (reply, error) =>
                        {
                            double? more = error == null ? whole.Add(reply["timeline"]) : null;
                            if (more.HasValue)
                            {
                                AskForPage(whole, camera, more, done);
                                return;
                            }
                            Finish(done, error == null ? whole : null, error);
                        });
    }

    void Ask<T>(string kind, Fields body, Func<Json, T> read, Action<T, ServerError> done)
    {
        session.Request(kind, body,
                        (reply, error) =>
                            Finish(done, error == null ? read(reply) : default(T), error));
    }

    void Finish<T>(Action<T, ServerError> done, T answer, ServerError error)
    {
        Finish(done == null ? null
                            : new Action<ServerError>(
                                  _ => done(answer, error)),
               error);
    }
}
}
