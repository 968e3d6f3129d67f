using System;

namespace Camrig
{
/// <summary>
/// Input for one camera or mover. It adds changes up into the totals that the protocol carries.
/// Call Send on every frame, changed or not: that keeps Move held.
/// </summary>
public sealed class Controls
{
    readonly Action<Fields> send;
    readonly string camera, target;
    double yawTotal, pitchTotal, rollTotal, zoomTotal, rightTotal, upTotal;
    Vec3 held;

    internal Controls(Action<Fields> send, string camera, string target)
    {
        this.send = send;
        this.camera = camera;
        this.target = target;
    }

    /// <summary>The last input sent. CameraPose.InputSequence is the last one applied.</summary>
    public uint Sequence { get; private set; }

    /// <summary>Degrees to the left (to the right in "unity" and "unreal"), and up.</summary>
    public void Look(double yaw, double pitch)
    {
        RequireFinite(yaw, nameof(yaw));
        RequireFinite(pitch, nameof(pitch));
        yawTotal += yaw;
        pitchTotal += pitch;
    }

    /// <summary>Lowers the left side.</summary>
    public void Roll(double degrees)
    {
        RequireFinite(degrees, nameof(degrees));
        rollTotal += degrees;
    }

    /// <summary>Halves the distance to the subject this many times. Negative backs away.</summary>
    public void Zoom(double halvings)
    {
        RequireFinite(halvings, nameof(halvings));
        zoomTotal += halvings;
    }

    /// <summary>Shifts the view by these heights of the picture.</summary>
    public void Pan(double right, double up)
    {
        RequireFinite(right, nameof(right));
        RequireFinite(up, nameof(up));
        rightTotal += right;
        upTotal += up;
    }

    /// <summary>Holds these axes, each -1 to 1, until the next call. Move() lets go.</summary>
    public void Move(double right = 0, double up = 0, double forward = 0)
    {
        held = new Vec3(right, up, forward);
    }

    public void Send()
    {
        var input = new Fields { ["camera"] = camera, ["target"] = target };
        input["sequence"] = ++Sequence;
        input["look"] = new[] { yawTotal, pitchTotal };
        input["roll"] = rollTotal;
        input["zoom"] = zoomTotal;
        input["pan"] = new[] { rightTotal, upTotal };
        input["move"] = held;
        send(input);
    }

    internal void Restart()
    {
        Sequence = 0;
        yawTotal = pitchTotal = rollTotal = zoomTotal = rightTotal = upTotal = 0;
    }

    // The server would refuse such a number too, but by then it would have spoilt a total for good.
    static void RequireFinite(double number, string name)
    {
        if (double.IsNaN(number) || double.IsInfinity(number))
        {
            throw new ArgumentException($"{name} must be finite", name);
        }
    }
}
}
