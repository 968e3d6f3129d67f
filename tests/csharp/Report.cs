using System.Linq;
using Camrig;

/// <summary>The client's results, in the protocol's JSON.</summary>
static class Report
{
    public static Fields Of(Frame frame)
    {
        var fields = new Fields { ["tick"] = (double)frame.Tick, ["time"] = frame.Poses[0].Time };
        fields["earlier"] = frame.Earlier.Count;
        return fields;
    }

    public static Fields Of(CameraPose pose)
    {
        if (pose == null)
        {
            return null;
        }
        var fields = new Fields { ["camera"] = pose.Camera, ["time"] = pose.Time };
        fields["position"] = pose.Position;
        fields["orientation"] = pose.Orientation;
        fields["fov"] = pose.Fov;
        fields["cut"] = pose.Cut;
        fields["status"] = pose.Status;
        fields["rate"] = pose.Rate;
        fields["replay"] = pose.Replay;
        fields["driver"] = pose.Driver;
        fields["inputSequence"] = pose.InputSequence;
        fields["extrapolated"] = pose.Extrapolated;
        fields["sourceTime"] = pose.SourceTime;
        fields["localOrientation"] = pose.LocalOrientation;
        fields["targets"] = pose.Targets.Select(Of);
        fields["obstacles"] = pose.Obstacles.Select(Of);
        fields["direction"] = pose.Direction == null ? null : Of(pose.Direction);
        return fields;
    }

    public static Fields Of(ServerError error)
    {
        if (error == null)
        {
            return null;
        }
        return new Fields { ["code"] = error.Code, ["message"] = error.Message,
                            ["field"] = error.Field, ["limit"] = error.Limit };
    }

    public static Fields Of(Playback playback)
    {
        var fields = new Fields { ["time"] = playback.Time, ["paused"] = playback.Paused };
        fields["speed"] = playback.Speed;
        fields["loop"] = playback.Loop;
        fields["start"] = playback.Start;
        fields["end"] = playback.End;
        return fields;
    }

    public static Fields Of(Timeline timeline)
    {
        var fields = new Fields { ["start"] = timeline.Start, ["end"] = timeline.End };
        fields["cuts"] = timeline.Cuts.Select(Of);
        fields["events"] = timeline.Events.Select(each => each.ToFields());
        fields["gaps"] = timeline.Gaps.Select(Of);
        fields["unixTime"] = timeline.UnixTime;
        return fields;
    }

    public static Fields Of(Recording recording)
    {
        var fields = new Fields { ["active"] = recording.Active, ["file"] = recording.File };
        fields["fault"] = recording.Fault;
        fields["gaps"] = recording.Gaps;
        return fields;
    }

    static Fields Of(Timeline.Cut cut)
    {
        return new Fields { ["time"] = cut.Time,
                            ["direction"] = cut.Direction == null ? null : Of(cut.Direction) };
    }

    static Fields Of(Timeline.Span gap) => new Fields { ["start"] = gap.Start, ["end"] = gap.End };

    static Fields Of(ShotDirection shot)
    {
        var fields = new Fields { ["source"] = shot.Source, ["subject"] = shot.Subject };
        fields["reason"] = shot.Reason;
        fields["event"] = shot.Event;
        fields["since"] = shot.Since;
        return fields;
    }

    static Fields Of(Obstacle obstacle) => obstacle.ToFields();

    static Fields Of(TargetPose target)
    {
        var fields = new Fields { ["name"] = target.Name, ["cut"] = target.Cut };
        fields["position"] = target.Position;
        fields["orientation"] = target.Orientation;
        return fields;
    }
}
