using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;

namespace Camrig
{
/// <summary>Where to connect. Room to TickRate are the fields of Hello in camrig.proto.</summary>
public sealed class ClientOptions
{
    public string Host = "127.0.0.1";
    public int Port = 7760;
    public string Room = "main";
    public string Frame = "gltf";
    public string Clock = "";
    public string Token = "";
    public int? TickRate;
    /// <summary>The certificate must be for Host, and from an authority of the system's.</summary>
    public bool Tls;
    /// <summary>PEM text of the authorities to trust instead. It turns Tls on.</summary>
    public string TlsCa = "";
    /// <summary>Seconds by which Sample trails the stream, to hide jitter.</summary>
    public double Buffer = Sampler.DefaultBuffer;
}

/// <summary>
/// A client of one room. Call Poll on every frame. No call blocks, and events and callbacks run
/// only inside Poll and Close. It is not thread-safe.
///
/// A request's `done` is given null or the error. Without a `done`, the error goes to Error.
/// </summary>
public sealed partial class Client : IDisposable
{
    const int ProtocolVersion = 1;

    readonly Session session;
    readonly LevelSender levelSender;
    readonly double buffer;
    readonly Stopwatch stopwatch = Stopwatch.StartNew();
    readonly Dictionary<string, Controls> controls = new Dictionary<string, Controls>();
    // The user's code runs from here, so it may call anything, or throw, and spoil nothing.
    readonly Queue<Action> due = new Queue<Action>();
    Sampler sampler;
    Fields subscription;

    Client(ClientOptions options)
    {
        var hello = new Fields { ["version"] = ProtocolVersion, ["room"] = options.Room };
        hello["frame"] = options.Frame;
        hello["clock"] = options.Clock;
        hello["token"] = options.Token;
        hello["tickRate"] = options.TickRate;
        buffer = options.Buffer;
        string host = options.Host.Trim('[', ']');
        int port = options.Port;
        bool tls = options.Tls || !string.IsNullOrEmpty(options.TlsCa);
        Trust trust = tls ? new Trust(options.TlsCa) : null;
        session = new Session(() => new Connection(host, port, trust), hello);
        levelSender = new LevelSender(session);
        session.OnWelcome = Begin;
        session.OnFrame = Receive;
        session.OnStream = stream => NoteStream(stream["stale"].Flag, stream["cause"].Text);
        session.OnError = error => due.Enqueue(() => Error?.Invoke(error));
        session.OnState = state => due.Enqueue(() => StateChanged?.Invoke(state));
    }

    /// <summary>Returns at once. The first Poll starts to connect.</summary>
    public static Client Connect(ClientOptions options) => new Client(options);

    /// <summary>On every connection. Make cameras here: a restart may have lost them.</summary>
    public event Action Connected;
    public event Action<State> StateChanged;
    /// <summary>On every change of Stale, or of its cause.</summary>
    public event Action<bool> StaleChanged;
    /// <summary>Errors that no `done` takes: also of sends, which have none, and the
    /// hello.</summary>
    public event Action<ServerError> Error;
    /// <summary>Each frame of a batch comes by itself, in order of tick.</summary>
    public event Action<Frame> FrameReceived;

    public State State => session.State;
    /// <summary>Why the state is Lost or Refused.</summary>
    public string Failure => session.Failure;
    /// <summary>A relay says that the room's frames have stopped. Subscriptions stand.</summary>
    public bool Stale { get; private set; }
    /// <summary>Why the stream is stale, for people, and otherwise empty.</summary>
    public string StaleCause { get; private set; } = "";
    /// <summary>The time of the last Poll, in seconds.</summary>
    public double Now => session.Now;
    /// <summary>This connection's number, as CameraPose.Driver gives it.</summary>
    public uint Id { get; private set; }
    public int TickRate { get; private set; }
    /// <summary>It may differ from one connection to the next, as may the next three.</summary>
    public Role Role { get; private set; }
    /// <summary>For a spectator: nothing it is shown is newer than this many seconds.</summary>
    public double SpectatorDelay { get; private set; }
    /// <summary>For a spectator: how many cameras it may make.</summary>
    public int SpectatorCameras { get; private set; }
    /// <summary>Seconds before the server closes an idle connection. Poll pings sooner.</summary>
    public double IdleTime => session.IdleTime;

    public void Poll() => Poll(stopwatch.Elapsed.TotalSeconds);

    /// <summary>Polls on your own clock, which must keep pace with real time.</summary>
    public void Poll(double now)
    {
        session.Poll(now);
        RunDue();
    }

    /// <summary>The pose to draw as of the last Poll, or null if none has come.</summary>
    public CameraPose Sample(string camera) => sampler?.Sample(camera, Now);

    /// <summary>Leaves the room. All but a spectator's own cameras stay in it.</summary>
    public void Close()
    {
        session.End(State.Closed, "the client was closed");
        RunDue();
    }

    public void Dispose() => Close();

    /// <summary>Creates a camera, or changes only what is named. Null restores a default.</summary>
    public void SetCamera(string name, string rig = "", Fields parameters = null, bool cut = false,
                          Action<ServerError> done = null)
    {
        var body = new Fields { ["name"] = name, ["rig"] = rig, ["params"] = parameters };
        body["cut"] = cut;
        Request("setCamera", body, done);
    }

    public void RemoveCamera(string name, Action<ServerError> done = null)
    {
        RestartControls(name, "");
        Request("removeCamera", new Fields { ["name"] = name }, done);
    }

    /// <summary>Puts a camera on air, by a cut or a blend in seconds. "" hands back.</summary>
    public void Take(string director, string camera = "", double blend = 0,
                     Action<ServerError> done = null)
    {
        var parameters = new Fields { ["take"] = camera, ["take_blend"] = blend };
        SetCamera(director, "", parameters, false, done);
    }

    /// <summary>Creates or changes a target that the server moves.</summary>
    public void SetTarget(string name, string mover = "", Fields parameters = null,
                          Action<ServerError> done = null)
    {
        var body = new Fields { ["name"] = name, ["mover"] = mover, ["params"] = parameters };
        Request("setTarget", body, done);
    }

    public void RemoveTarget(string name, Action<ServerError> done = null)
    {
        RestartControls("", name);
        Request("removeTarget", new Fields { ["name"] = name }, done);
    }

    /// <summary>Says where targets are at this time, in seconds on the source clock.</summary>
    public void SendTargets(IEnumerable<TargetUpdate> updates, double? time = null)
    {
        List<Fields> all = updates.Select(update => update.ToFields()).ToList();
        for (int start = 0; start < all.Count; start += Limits.UpdatesInMessage)
        {
            var batch = all.GetRange(start, Math.Min(Limits.UpdatesInMessage, all.Count - start));
            session.Send("targets", new Fields { ["time"] = time, ["updates"] = batch });
        }
    }

    /// <summary>Tells directors of something that has happened, or will.</summary>
    public void SendEvent(GameEvent gameEvent) => session.Send("event", gameEvent.ToFields());

    /// <summary>
    /// Replaces the room's level, or with both empty removes it. `triangles` has three indices
    /// into `vertices` for each. It goes over several polls, and `done` runs once it is in force.
    /// </summary>
    public void SetLevel(IEnumerable<Vec3> vertices, IEnumerable<int> triangles,
                         Action<ServerError> done = null)
    {
        levelSender.Send(vertices.ToArray(), triangles.ToArray(), error => Finish(done, error));
    }

    /// <summary>Creates, moves or replaces an obstacle. `time` is as for SendTargets.</summary>
    public void SetObstacle(Obstacle obstacle, double? time = null)
    {
        session.Send("setObstacle",
                     new Fields { ["obstacle"] = obstacle.ToFields(), ["time"] = time });
    }

    public void RemoveObstacle(string name, Action<ServerError> done = null)
    {
        Request("removeObstacle", new Fields { ["name"] = name }, done);
    }

    /// <summary>The controls of a camera, or of a target with a mover: always one object.</summary>
    public Controls Controls(string camera = "", string target = "")
    {
        if (string.IsNullOrEmpty(camera) == string.IsNullOrEmpty(target))
        {
            throw new ArgumentException("name either a camera or a target");
        }
        string key = ControlsKey(camera, target);
        if (!controls.ContainsKey(key))
        {
            controls[key] = new Controls(input => session.Send("input", input), camera, target);
        }
        return controls[key];
    }

    /// <summary>
    /// Replaces the subscription, which is renewed on each later connection. `poseRate` and
    /// `batchTime` ask for fewer packets, and Sample stays further behind to suit.
    /// </summary>
    public void Subscribe(IEnumerable<string> cameras = null, bool all = false,
                          bool allowMissing = false, bool targets = false, double poseRate = 0,
                          double batchTime = 0, Action<ServerError> done = null)
    {
        var body = new Fields { ["cameras"] = cameras?.ToArray(), ["all"] = all };
        body["allowMissing"] = allowMissing;
        body["targets"] = targets;
        body["poseRate"] = poseRate;
        body["batchTime"] = batchTime;
        RequestSubscription(body, done);
    }

    /// <summary>Gives `done` the protocol's Description, or the error.</summary>
    public void Describe(Action<Json, ServerError> done, bool skipCatalogue = false)
    {
        var body = new Fields { ["skipCatalogue"] = skipCatalogue };
        session.Request("describe", body,
                        (reply, error) => due.Enqueue(() => done(reply["description"], error)));
    }

    // No name has a control character.
    static string ControlsKey(string camera, string target) => $"{camera}\n{target}";

    void RestartControls(string camera, string target)
    {
        controls.TryGetValue(ControlsKey(camera, target), out Controls found);
        found?.Restart();
    }

    void Request(string kind, Fields body, Action<ServerError> done)
    {
        session.Request(kind, body, (reply, error) => Finish(done, error));
    }

    void RequestSubscription(Fields body, Action<ServerError> done)
    {
        Session.Answer answer = (reply, error) =>
        {
            if (error == null)
            {
                subscription = body;
                sampler.Pace((double)body["poseRate"], (double)body["batchTime"], false, Now);
            }
            Finish(done, error);
        };
        session.Request("subscribe", body, answer);
    }

    void Finish(Action<ServerError> done, ServerError error)
    {
        if (done != null)
        {
            due.Enqueue(() => done(error));
        }
        else if (error != null)
        {
            session.OnError(error);
        }
    }

    void Begin(Json welcome)
    {
        Id = (uint)welcome["client"].Number;
        TickRate = (int)welcome["tickRate"].Number;
        Role = Enum.TryParse(welcome["role"].Text, true, out Role role) ? role : Role.Unknown;
        SpectatorDelay = welcome["spectatorDelay"].Number;
        SpectatorCameras = (int)welcome["spectatorCameras"].Number;
        sampler = new Sampler(TickRate, buffer);
        foreach (Controls each in controls.Values)
        {
            each.Restart();
        }
        if (subscription != null)
        {
            subscription["allowMissing"] = true;
            RequestSubscription(subscription, null);
        }
        NoteStream(false, "");
        due.Enqueue(() => Connected?.Invoke());
    }

    void NoteStream(bool stale, string cause)
    {
        if (stale != Stale || cause != StaleCause)
        {
            Stale = stale;
            StaleCause = cause;
            due.Enqueue(() => StaleChanged?.Invoke(stale));
        }
    }

    void Receive(Frame batch)
    {
        sampler?.Add(batch, Now);
        foreach (Frame frame in batch.Earlier.Append(batch))
        {
            due.Enqueue(() => FrameReceived?.Invoke(frame));
        }
        batch.Earlier = Array.Empty<Frame>();
    }

    // What a callback adds waits for the next poll, so one that retries cannot hang the game.
    void RunDue()
    {
        for (int left = due.Count; left > 0 && due.Count > 0; left--)
        {
            due.Dequeue()();
        }
    }
}
}
