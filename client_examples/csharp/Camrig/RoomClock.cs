using System;

namespace Camrig
{
/// <summary>Local time minus room time, as the least delayed recent frame shows it.</summary>
sealed class RoomClock
{
    // Seconds a second. Motion on screen is never too fast or too slow by more than this.
    const double Slew = 0.01;
    const double WindowSeconds = 2;
    const double LeapSeconds = 0.25;
    const double LatePatienceSeconds = 0.5;

    double start, startTime;
    double leastNow, leastBefore, windowStart;
    double? lateSince;

    public RoomClock(double observed, double arrival)
    {
        Restart(observed, arrival);
    }

    public double OffsetAt(double now)
    {
        double reach = Slew * Math.Max(now - startTime, 0);
        double goal = Math.Min(leastNow, leastBefore);
        return start + Math.Min(Math.Max(goal - start, -reach), reach);
    }

    public void Observe(double observed, double arrival)
    {
        double error = observed - OffsetAt(arrival);
        if (Math.Abs(error) <= LeapSeconds)
        {
            Follow(observed, arrival);
            return;
        }
        // Late frames are a stall's backlog, unless they go on being late.
        lateSince = lateSince ?? arrival;
        if (error < 0 || arrival - lateSince >= LatePatienceSeconds)
        {
            Restart(observed, arrival);
        }
    }

    void Restart(double observed, double arrival)
    {
        start = leastNow = leastBefore = observed;
        startTime = windowStart = arrival;
        lateSince = null;
    }

    void Follow(double observed, double arrival)
    {
        start = OffsetAt(arrival);
        startTime = arrival;
        lateSince = null;
        if (arrival - windowStart >= WindowSeconds || arrival < windowStart)
        {
            leastBefore = leastNow;
            leastNow = observed;
            windowStart = arrival;
        }
        leastNow = Math.Min(leastNow, observed);
    }
}
}
