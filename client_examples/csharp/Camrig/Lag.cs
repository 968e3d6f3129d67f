using System;

namespace Camrig
{
/// <summary>Seconds behind the stream, which go from one value to the next steadily.</summary>
sealed class Lag
{
    // So that 0.1 s is 6 ticks at 60 Hz, as it is for the server.
    const double Rounding = 1e-4;
    // A change of lag takes this much longer than its own size, so the picture never stops.
    const double EasingSeconds = 0.1;

    double start, goal, since;

    public Lag(double seconds)
    {
        start = goal = seconds;
    }

    public double Longest => Math.Max(start, goal);

    /// <summary>The time between a subscription's messages, and by UDP a lost one's too.</summary>
    public static double OfPacing(double tickRate, double poseRate, double batchTime, bool udp)
    {
        double stride = poseRate >= 1 ? Math.Max(Math.Floor(tickRate / poseRate + Rounding), 1) : 1;
        double wait = Math.Floor(batchTime * tickRate + Rounding);
        double ticks = stride * (1 + Math.Floor(wait / stride));
        return ticks > 1 ? ticks * (udp ? 2 : 1) / tickRate : 0;
    }

    public double At(double now)
    {
        double progress = (now - since) / (Math.Abs(goal - start) + EasingSeconds);
        return start + (goal - start) * Math.Min(Math.Max(progress, 0), 1);
    }

    public void HeadFor(double seconds, double now)
    {
        start = At(now);
        goal = seconds;
        since = now;
    }
}
}
