// The protocol's answers about replay. camrig.proto describes each field.
using System.Collections.Generic;
using System.Linq;

namespace Camrig
{
/// <summary>Where a log is being played. Its times are the room times that were recorded.</summary>
public sealed class Playback
{
    public readonly double Time;
    public readonly bool Paused;
    public readonly double Speed;
    public readonly bool Loop;
    public readonly double Start;
    public readonly double End;

    internal Playback(Json json)
    {
        Time = json["time"].Number;
        Paused = json["paused"].Flag;
        Speed = json["speed"].Number;
        Loop = json["loop"].Flag;
        Start = json["start"].Number;
        End = json["end"].Number;
    }
}

/// <summary>A live room's history, or all of a log. Times are as CameraPose.Time.</summary>
public sealed class Timeline
{
    public struct Cut
    {
        public double Time;
        /// <summary>Null unless the camera is a director.</summary>
        public ShotDirection Direction;
    }

    public struct Span
    {
        public double Start;
        public double End;
    }

    readonly List<Cut> cuts = new List<Cut>();
    readonly List<GameEvent> events = new List<GameEvent>();

    internal Timeline()
    {
    }

    public double Start { get; private set; }
    public double End { get; private set; }
    public IReadOnlyList<Cut> Cuts => cuts;
    /// <summary>Their Time is room time here.</summary>
    public IReadOnlyList<GameEvent> Events => events;
    /// <summary>Of a log: where nothing was recorded.</summary>
    public IReadOnlyList<Span> Gaps { get; private set; }
    /// <summary>Of a log: the wall clock at room time 0, in seconds since 1970 UTC.</summary>
    public double? UnixTime { get; private set; }

    /// <summary>Takes in one reply. Returns where the next begins, if there is one.</summary>
    internal double? Add(Json page)
    {
        Start = page["start"].Number;
        End = page["end"].Number;
        cuts.AddRange(page["cuts"].Items.Select(ReadCut));
        events.AddRange(page["events"].Items.Select(ReadEvent));
        Gaps = page["gaps"].Items.Select(ReadSpan).ToArray();
        UnixTime = Optional(page["unixTime"]);
        return Optional(page["moreFrom"]);
    }

    static double? Optional(Json json)
    {
        return json.Exists ? json.Number : default(double?);
    }

    static Span ReadSpan(Json json)
    {
        return new Span { Start = json["start"].Number, End = json["end"].Number };
    }

    static Cut ReadCut(Json json)
    {
        Json shot = json["direction"];
        return new Cut { Time = json["time"].Number,
                         Direction = shot.Exists ? new ShotDirection(shot) : null };
    }

    static GameEvent ReadEvent(Json json)
    {
        var read = new GameEvent { Kind = json["kind"].Text, Time = json["time"].Number };
        read.Subject = json["subject"].Text;
        read.Other = json["other"].Text;
        read.Priority = Optional(json["priority"]) ?? read.Priority;
        read.Impulse = json["impulse"].Number;
        if (json["position"].Count > 0)
        {
            read.Position = new Vec3(json["position"]);
        }
        return read;
    }
}

public sealed class Recording
{
    /// <summary>It stays true through a fault: the server keeps trying.</summary>
    public readonly bool Active;
    /// <summary>A name in the server's folder for logs, or empty.</summary>
    public readonly string File;
    /// <summary>Why nothing is reaching the disk now. Empty if all is well.</summary>
    public readonly string Fault;
    /// <summary>How often a fault has interrupted the recording.</summary>
    public readonly uint Gaps;

    internal Recording(Json json)
    {
        Active = json["active"].Flag;
        File = json["file"].Text;
        Fault = json["fault"].Text;
        Gaps = (uint)json["gaps"].Number;
    }
}
}
