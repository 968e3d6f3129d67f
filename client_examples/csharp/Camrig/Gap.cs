using System;
using System.Linq;

namespace Camrig
{
/// <summary>Carries a camera across several ticks, on the curve that its velocities give.</summary>
struct Gap
{
    // More than taking up a delay changes Rate by. A playhead that changes speed turns a corner.
    const double CornerRate = 0.15;
    // A cubic goes only forwards if neither tangent is more than 3 chords (Fritsch and Carlson).
    const double HalfLongestTangent = 1.5;

    public double Seconds;
    public double Ticks;
    /// <summary>No earlier pose of this shot is held.</summary>
    public bool OpensShot;

    /// <summary>Bends a pose that is this fraction along the straight line from a to b.</summary>
    public void Bridge(CameraPose pose, CameraPose a, CameraPose b, double fraction)
    {
        if (Ticks < 2 || Math.Abs(b.Rate - a.Rate) >= CornerRate)
        {
            return;
        }
        // At a cut the velocities are zero, whatever the camera is doing.
        bool known = !OpensShot || a.Velocity.Length > 0 || a.AngularVelocity.Length > 0;
        Vec3 chord = b.Position - a.Position;
        pose.Position = a.Position + Along(chord, known, a.Velocity, b.Velocity, fraction);
        chord = Quat.TurnBetween(a.Orientation, b.Orientation);
        Vec3 turn = Along(chord, known, a.AngularVelocity, b.AngularVelocity, fraction);
        pose.Orientation = Quat.Rotation(turn) * a.Orientation;
        CarryTargets(pose, a, b, fraction);
    }

    // Targets have no velocity. Each goes straight in the world or in the picture: where it moves
    // less.
    static void CarryTargets(CameraPose pose, CameraPose a, CameraPose b, double fraction)
    {
        ILookup<string, TargetPose> later = b.Targets.ToLookup(target => target.Name);
        for (int i = 0; i < a.Targets.Length; i++)
        {
            TargetPose start = a.Targets[i];
            foreach (TargetPose end in later[start.Name].Where(it => it.Cut == start.Cut))
            {
                Vec3 first = InView(a, start.Position), last = InView(b, end.Position);
                if ((last - first).Length < (end.Position - start.Position).Length)
                {
                    Vec3 ahead = pose.Orientation.Rotate(Vec3.Lerp(first, last, fraction));
                    pose.Targets[i].Position = pose.Position + ahead;
                }
            }
        }
    }

    static Vec3 InView(CameraPose pose, Vec3 point)
    {
        return pose.Orientation.Inverse.Rotate(point - pose.Position);
    }

    // The way gone, on the cubic through each end and the place one tick before it.
    Vec3 Along(Vec3 chord, bool startIsKnown, Vec3 atStart, Vec3 atEnd, double fraction)
    {
        double tick = 1 / Ticks;
        // The path is chord * f + bulge * f * (1 - f). These are the bulges at those two places.
        Vec3 late = (chord - atEnd * Seconds) * (1 / (1 - tick));
        Vec3 early = startIsKnown ? (atStart * Seconds - chord) * (1 / (1 + tick)) : late;
        Vec3 leaving = Bounded(chord + Vec3.Lerp(early, late, tick), chord);
        Vec3 arriving = Bounded(chord - Vec3.Lerp(early, late, 1 + tick), chord);
        double rest = 1 - fraction;
        return chord * (fraction * fraction * (1 + 2 * rest)) + leaving * (fraction * rest * rest) -
               arriving * (fraction * fraction * rest);
    }

    // The nearest tangent in the ball that reaches from nothing to the longest.
    static Vec3 Bounded(Vec3 tangent, Vec3 chord)
    {
        Vec3 centre = chord * HalfLongestTangent;
        double radius = centre.Length, distance = (tangent - centre).Length;
        return distance > radius ? Vec3.Lerp(centre, tangent, radius / distance) : tangent;
    }
}
}
