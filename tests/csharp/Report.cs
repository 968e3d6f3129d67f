using System.Linq;
using Camrig;

/// <summary>The client's results, in the protocol's JSON.</summary>
static class Report
{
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
                            ["field"] = error.Field };
    }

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
