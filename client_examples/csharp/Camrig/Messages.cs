// The protocol's messages. camrig.proto describes each field.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Camrig
{
public struct TargetUpdate
{
    public string Name;
    public Vec3 Position;
    /// <summary>A target without one faces where it travels.</summary>
    public Quat? Orientation;
    public bool Teleport;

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
        return fields;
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
    public double Rate;
    public double? SourceTime;
    public uint Driver;
    public uint InputSequence;
    public TargetPose[] Targets;
    public Quat? LocalOrientation;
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
        SourceTime = json["sourceTime"].Value as double ? ;
        Driver = (uint)json["driver"].Number;
        InputSequence = (uint)json["inputSequence"].Number;
        Targets = json["targets"].Items.Select(target => new TargetPose(target)).ToArray();
        if (json["localOrientation"].Count > 0)
        {
            LocalOrientation = new Quat(json["localOrientation"]);
        }
    }

    internal CameraPose Copy()
    {
        var copy = (CameraPose)MemberwiseClone();
        copy.Targets = (TargetPose[])Targets.Clone();
        return copy;
    }
}

public sealed class Frame
{
    public readonly ulong Tick;
    public readonly IReadOnlyList<CameraPose> Poses;

    public Frame(Json json)
    {
        if (!ulong.TryParse(json["tick"].Text, NumberStyles.None, CultureInfo.InvariantCulture,
                            out Tick))
        {
            throw new FormatException("a frame has no tick");
        }
        Poses = json["poses"].Items.Select(pose => new CameraPose(pose)).ToArray();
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
    /// <summary>The server closes the connection after this.</summary>
    public readonly bool Closing;

    internal ServerError(Json json)
    {
        Code = json["code"].Text;
        Message = json["message"].Text;
        Field = json["field"].Text;
        Closing = json["closing"].Flag;
    }

    internal ServerError(string code, string message)
    {
        Code = code;
        Message = message;
        Field = "";
    }

    public override string ToString() => $"{Code}: {Message}";
}
}
