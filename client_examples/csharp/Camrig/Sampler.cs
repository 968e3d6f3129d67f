using System;
using System.Collections.Generic;
using System.Linq;

namespace Camrig
{
/// <summary>
/// Turns a jittery, lossy stream of frames into a smooth pose for any instant. It reads no clock:
/// times are seconds on any one local clock. docs/writing-a-client.md states the algorithm.
/// </summary>
public sealed class Sampler
{
    public const double DefaultBuffer = 0.1;

    // On the clock, and also of action.
    const double MaxExtrapolationSeconds = 0.25;
    const double HistorySeconds = 1;
    const double ForgetSeconds = 60;

    sealed class Entry
    {
        public double RoomTime;
        public CameraPose Pose;
    }

    readonly double tickRate;
    readonly double buffer;
    readonly Dictionary<string, List<Entry>> cameras = new Dictionary<string, List<Entry>>();
    RoomClock clock;
    Lag lag;

    public Sampler(double tickRate, double buffer = DefaultBuffer)
    {
        this.tickRate = tickRate;
        this.buffer = buffer;
        lag = new Lag(buffer);
    }

    /// <summary>Stays further behind, to suit these fields of an accepted Subscribe.</summary>
    public void Pace(double poseRate, double batchTime, bool udp, double now)
    {
        double seconds = buffer + Lag.OfPacing(tickRate, poseRate, batchTime, udp);
        if (clock == null)
        {
            lag = new Lag(seconds);
        }
        else
        {
            lag.HeadFor(seconds, now);
        }
    }

    /// <summary>Takes frames and batches in any order.</summary>
    public void Add(Frame frame, double arrival)
    {
        double roomTime = frame.Tick / tickRate;
        if (clock == null)
        {
            clock = new RoomClock(arrival - roomTime, arrival);
        }
        else
        {
            clock.Observe(arrival - roomTime, arrival);
        }
        foreach (Frame each in frame.Earlier.Append(frame))
        {
            foreach (CameraPose pose in each.Poses)
            {
                Insert(pose.Copy(), each.Tick / tickRate);
            }
        }
        var silent =
            cameras.Where(camera => roomTime - camera.Value.Last().RoomTime > ForgetSeconds);
        foreach (var camera in silent.ToList())
        {
            cameras.Remove(camera.Key);
        }
    }

    /// <summary>The pose to draw at this time, or null if the camera has sent none.</summary>
    public CameraPose Sample(string camera, double now)
    {
        if (!cameras.TryGetValue(camera, out List<Entry> entries))
        {
            return null;
        }
        double shown = now - clock.OffsetAt(now) - lag.At(now);
        int index = entries.FindLastIndex(entry => entry.RoomTime <= shown);
        if (index < 0)
        {
            return entries[0].Pose.Copy();
        }

        Entry last = entries[index];
        double elapsed = shown - last.RoomTime;
        CameraPose before = entries.ElementAtOrDefault(index - 1)?.Pose;
        Entry next = entries.ElementAtOrDefault(index + 1);
        if (next?.Pose.Cut == last.Pose.Cut)
        {
            double span = next.RoomTime - last.RoomTime;
            var gap = new Gap { Seconds = span, Ticks = Math.Round(span * tickRate) };
            gap.OpensShot = before?.Cut != last.Pose.Cut;
            CameraPose pose = Interpolate(last.Pose, next.Pose, elapsed / span);
            gap.Bridge(pose, last.Pose, next.Pose, elapsed / span);
            return pose;
        }
        double longest = MaxExtrapolationSeconds / Math.Max(Math.Abs(last.Pose.Rate), 1);
        return Extrapolate(before, last.Pose, Math.Min(elapsed, longest));
    }

    void Insert(CameraPose pose, double roomTime)
    {
        if (!cameras.TryGetValue(pose.Camera, out List<Entry> entries))
        {
            entries = cameras[pose.Camera] = new List<Entry>();
        }
        int index = entries.FindLastIndex(entry => entry.RoomTime <= roomTime);
        if (index >= 0 && entries[index].RoomTime == roomTime)
        {
            CameraPose held = entries[index].Pose;
            held.Targets = Merged(held.Targets, pose.Targets, target => target.Name);
            held.Obstacles = Merged(held.Obstacles, pose.Obstacles, obstacle => obstacle.Name);
            return;
        }
        entries.Insert(index + 1, new Entry { RoomTime = roomTime, Pose = pose });
        double newest = entries.Last().RoomTime;
        while (entries.Count > 1 && newest - entries[1].RoomTime > lag.Longest + HistorySeconds)
        {
            entries.RemoveAt(0);
        }
    }

    static T[] Merged<T>(T[] held, T[] more, Func<T, string> nameOf)
    {
        var names = new HashSet<string>(held.Select(nameOf));
        return held.Concat(more.Where(item => !names.Contains(nameOf(item)))).ToArray();
    }

    static CameraPose Interpolate(CameraPose a, CameraPose b, double fraction)
    {
        CameraPose pose = a.Copy();
        pose.Time += (b.Time - a.Time) * fraction;
        // It is of the tick that leads up to its pose.
        pose.Rate = b.Rate;
        pose.Fov += (b.Fov - a.Fov) * fraction;
        pose.Position = Vec3.Lerp(a.Position, b.Position, fraction);
        pose.Velocity = Vec3.Lerp(a.Velocity, b.Velocity, fraction);
        pose.AngularVelocity = Vec3.Lerp(a.AngularVelocity, b.AngularVelocity, fraction);
        pose.Orientation = Quat.Nlerp(a.Orientation, b.Orientation, fraction);
        if (b.SourceTime.HasValue)
        {
            pose.SourceTime += (b.SourceTime - a.SourceTime) * fraction;
        }
        if (a.LocalOrientation.HasValue && b.LocalOrientation.HasValue)
        {
            pose.LocalOrientation =
                Quat.Nlerp(a.LocalOrientation.Value, b.LocalOrientation.Value, fraction);
        }
        MoveTargets(pose.Targets, b.Targets, fraction, turn: true);
        MoveObstacles(pose.Obstacles, b.Obstacles, fraction);
        return pose;
    }

    CameraPose Extrapolate(CameraPose before, CameraPose last, double seconds)
    {
        CameraPose pose = last.Copy();
        pose.Extrapolated = seconds;
        pose.Position += pose.Velocity * seconds;
        pose.Orientation = Quat.Rotation(pose.AngularVelocity * seconds) * pose.Orientation;
        pose.Time += pose.Rate * seconds;
        pose.SourceTime += pose.Rate * seconds;
        if (before?.Cut == pose.Cut)
        {
            // Targets carry no velocity. A negative fraction continues their last step.
            MoveTargets(pose.Targets, before.Targets, -StepsIn(seconds, before, last), turn: false);
        }
        return pose;
    }

    // The action that passes in these seconds, as a multiple of that between the two poses.
    double StepsIn(double seconds, CameraPose before, CameraPose last)
    {
        double step = last.Time - before.Time;
        // A playhead that has just turned round may be back where it was, which shows no motion.
        bool usable = Math.Abs(step) > Math.Abs(last.Rate) / tickRate / 2;
        return usable ? last.Rate * seconds / step : 0;
    }

    static void MoveObstacles(Obstacle[] obstacles, Obstacle[] towards, double fraction)
    {
        ILookup<string, Obstacle> others = towards.ToLookup(obstacle => obstacle.Name);
        for (int i = 0; i < obstacles.Length; i++)
        {
            Obstacle obstacle = obstacles[i];
            foreach (Obstacle other in others[obstacle.Name])
            {
                obstacles[i].Position = Vec3.Lerp(obstacle.Position, other.Position, fraction);
                obstacles[i].Orientation =
                    Quat.Nlerp(obstacle.Orientation.Value, other.Orientation.Value, fraction);
            }
        }
    }

    static void MoveTargets(TargetPose[] targets, TargetPose[] towards, double fraction, bool turn)
    {
        ILookup<string, TargetPose> others = towards.ToLookup(target => target.Name);
        for (int i = 0; i < targets.Length; i++)
        {
            TargetPose target = targets[i];
            foreach (TargetPose other in others[target.Name].Where(it => it.Cut == target.Cut))
            {
                targets[i].Position = Vec3.Lerp(target.Position, other.Position, fraction);
                if (turn)
                {
                    targets[i].Orientation =
                        Quat.Nlerp(target.Orientation, other.Orientation, fraction);
                }
            }
        }
    }
}
}
