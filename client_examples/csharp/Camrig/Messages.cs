// The protocol's messages. camrig.proto describes each field.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Camrig
{
/// <summary>What a client may do.</summary>
public enum Role
{
    /// <summary>Before the first connection, or a role from a newer server.</summary>
    Unknown,
    Spectator,
    Feeder,
    Operator,
}

public struct TargetUpdate
{
    public string Name;
    public Vec3 Position;
    /// <summary>A target without one faces where it travels.</summary>
    public Quat? Orientation;
    public bool Teleport;
    /// <summary>How much a director wants it in view. It holds until it is given again.</summary>
    public double? Interest;

    internal Fields ToFields()
    {
        var fields = new Fields { ["name"] = Name, ["position"] = Position };
        if (Orientation.HasValue)
        {
            fields["orientation"] = Orientation;
        }
        if (Teleport)
        {
            fields["teleport"] = true;
        }
        if (Interest.HasValue)
        {
            fields["interest"] = Interest;
        }
        return fields;
    }
}

/// <summary>The protocol's Event, under a name that UnityEngine does not have.</summary>
public sealed class GameEvent
{
    public string Kind;
    public string Subject = "";
    public string Other = "";
    /// <summary>On the clock of SendTargets. Without one, now.</summary>
    public double? Time;
    public double Priority = 1;
    public double Impulse;
    public Vec3? Position;

    internal Fields ToFields()
    {
        var fields = new Fields { ["kind"] = Kind, ["subject"] = Subject, ["other"] = Other };
        fields["time"] = Time;
        fields["priority"] = Priority;
        fields["impulse"] = Impulse;
        fields["position"] = Position;
        return fields;
    }
}

/// <summary>A solid shape that cameras avoid, and that can move.</summary>
public struct Obstacle
{
    public string Name;
    /// <summary>"BOX", "SPHERE" or "CAPSULE".</summary>
    public string Shape;
    public Vec3 Position;
    /// <summary>Unrotated if null, which it never is in a pose.</summary>
    public Quat? Orientation;
    /// <summary>A box's whole length along each of its axes.</summary>
    public Vec3 Size;
    public double Radius;
    /// <summary>A capsule's whole length along its own up axis.</summary>
    public double Height;
    /// <summary>If a target carries it, Position and Orientation are in that one's axes.</summary>
    public string Target;

    internal Obstacle(Json json)
    {
        Name = json["name"].Text;
        Shape = json["shape"].Text;
        Position = new Vec3(json["position"]);
        Orientation = new Quat(json["orientation"]);
        Size = new Vec3(json["size"]);
        Radius = json["radius"].Number;
        Height = json["height"].Number;
        Target = json["target"].Text;
    }

    internal Fields ToFields()
    {
        var fields = new Fields { ["name"] = Name, ["shape"] = Shape, ["position"] = Position };
        fields["orientation"] = Orientation;
        if (Size.Length != 0)
        {
            fields["size"] = Size;
        }
        fields["radius"] = Radius;
        fields["height"] = Height;
        fields["target"] = Target;
        return fields;
    }
}

/// <summary>What a director is showing, and why.</summary>
public sealed class ShotDirection
{
    public readonly string Source;
    public readonly string Framing;
    public readonly string Subject;
    public readonly string Other;
    /// <summary>Such as "TAKE" or "EVENT".</summary>
    public readonly string Reason;
    public readonly string Event;
    /// <summary>The pose time at which the shot began. It changes with each shot.</summary>
    public readonly double Since;

    internal ShotDirection(Json json)
    {
        Source = json["source"].Text;
        Framing = json["framing"].Text;
        Subject = json["subject"].Text;
        Other = json["other"].Text;
        Reason = json["reason"].Text;
        Event = json["event"].Text;
        Since = json["since"].Number;
    }
}

public struct TargetPose
{
    public string Name;
    public Vec3 Position;
    public Quat Orientation;
    public uint Cut;

    internal TargetPose(Json json)
    {
        Name = json["name"].Text;
        Position = new Vec3(json["position"]);
        Orientation = new Quat(json["orientation"]);
        Cut = (uint)json["cut"].Number;
    }
}

/// <summary>The protocol's Pose, under a name that UnityEngine does not have.</summary>
public sealed class CameraPose
{
    public string Camera;
    public double Time;
    public Vec3 Position;
    public Quat Orientation;
    /// <summary>Vertical, in degrees, as Unity's Camera.fieldOfView is.</summary>
    public double Fov;
    public uint Cut;
    /// <summary>"TRACKING", "HOLDING" or "TARGET_LOST".</summary>
    public string Status;
    public Vec3 Velocity;
    public Vec3 AngularVelocity;
    /// <summary>Seconds of action a second: 0 while frozen, and negative in reverse.</summary>
    public double Rate;
    /// <summary>It shows an instant replay, and not the live action.</summary>
    public bool Replay;
    public double? SourceTime;
    public uint Driver;
    public uint InputSequence;
    public TargetPose[] Targets;
    public Obstacle[] Obstacles;
    public Quat? LocalOrientation;
    /// <summary>Null unless the camera is a director.</summary>
    public ShotDirection Direction;
    /// <summary>The seconds by which a sample was carried past the pose it was made from.</summary>
    public double Extrapolated;

    internal CameraPose(Json json)
    {
        Camera = json["camera"].Text;
        Time = json["time"].Number;
        Position = new Vec3(json["position"]);
        Orientation = new Quat(json["orientation"]);
        Fov = json["fov"].Number;
        Cut = (uint)json["cut"].Number;
        Status = json["status"].Text;
        Velocity = new Vec3(json["velocity"]);
        AngularVelocity = new Vec3(json["angularVelocity"]);
        Rate = json["rate"].Number;
        Replay = json["replay"].Flag;
        SourceTime = json["sourceTime"].Value as double ? ;
        Driver = (uint)json["driver"].Number;
        InputSequence = (uint)json["inputSequence"].Number;
        Targets = json["targets"].Items.Select(target => new TargetPose(target)).ToArray();
        Obstacles = json["obstacles"].Items.Select(obstacle => new Obstacle(obstacle)).ToArray();
        Direction = json["direction"].Exists ? new ShotDirection(json["direction"]) : null;
        if (json["localOrientation"].Count > 0)
        {
            LocalOrientation = new Quat(json["localOrientation"]);
        }
    }

    internal CameraPose Copy()
    {
        var copy = (CameraPose)MemberwiseClone();
        copy.Targets = (TargetPose[])Targets.Clone();
        copy.Obstacles = (Obstacle[])Obstacles.Clone();
        return copy;
    }
}

public sealed class Frame
{
    public readonly ulong Tick;
    public readonly IReadOnlyList<CameraPose> Poses;
    /// <summary>The rest of a batch, oldest first. A Client hands those over one by one.</summary>
    public IReadOnlyList<Frame> Earlier { get; internal set; }

    public Frame(Json json)
    {
        if (!ulong.TryParse(json["tick"].Text, NumberStyles.None, CultureInfo.InvariantCulture,
                            out Tick))
        {
            throw new FormatException("a frame has no tick");
        }
        Poses = json["poses"].Items.Select(pose => new CameraPose(pose)).ToArray();
        Earlier = json["earlier"].Items.Select(frame => new Frame(frame)).ToArray();
    }
}

/// <summary>A refusal by the server, or by the client on its behalf.</summary>
public sealed class ServerError
{
    /// <summary>Such as "INVALID_ARGUMENT". It is "UNAVAILABLE" without a connection.</summary>
    public readonly string Code;
    public readonly string Message;
    /// <summary>The field or parameter at fault, or empty.</summary>
    public readonly string Field;
    /// <summary>The name of the server's limit that was met, or empty.</summary>
    public readonly string Limit;
    /// <summary>The server closes the connection after this.</summary>
    public readonly bool Closing;

    internal ServerError(Json json)
    {
        Code = json["code"].Text;
        Message = json["message"].Text;
        Field = json["field"].Text;
        Limit = json["limit"].Text;
        Closing = json["closing"].Flag;
    }

    internal ServerError(string code, string message)
    {
        Code = code;
        Message = message;
        Field = "";
        Limit = "";
    }

    public override string ToString() => $"{Code}: {Message}";
}
}
