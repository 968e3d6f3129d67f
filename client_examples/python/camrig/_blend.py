"""Poses between and beyond those that were received."""

from copy import deepcopy

from camrig._rotation import lerp, moved, nlerp, product, rotation, scaled
from camrig.v1 import camrig_pb2 as pb


def matching_targets(a: pb.Pose, b: pb.Pose) -> list[tuple[pb.TargetPose, pb.TargetPose]]:
    """The targets that are in both poses, and did not teleport between them."""
    others = {(target.name, target.cut): target for target in b.targets}
    return [
        (target, others[key])
        for target in a.targets
        if (key := (target.name, target.cut)) in others
    ]


def interpolate(a: pb.Pose, b: pb.Pose, fraction: float) -> pb.Pose:
    pose = deepcopy(a)
    pose.time += (b.time - a.time) * fraction
    pose.rate = b.rate  # It is of the tick that leads up to its pose.
    pose.fov += (b.fov - a.fov) * fraction
    pose.position[:] = lerp(a.position, b.position, fraction)
    pose.velocity[:] = lerp(a.velocity, b.velocity, fraction)
    pose.angular_velocity[:] = lerp(a.angular_velocity, b.angular_velocity, fraction)
    pose.orientation[:] = nlerp(a.orientation, b.orientation, fraction)
    if a.HasField("source_time") and b.HasField("source_time"):
        pose.source_time += (b.source_time - a.source_time) * fraction
    if a.local_orientation and b.local_orientation:
        pose.local_orientation[:] = nlerp(a.local_orientation, b.local_orientation, fraction)
    for target, later in matching_targets(pose, b):
        target.position[:] = lerp(target.position, later.position, fraction)
        target.orientation[:] = nlerp(target.orientation, later.orientation, fraction)
    obstacles = {obstacle.name: obstacle for obstacle in b.obstacles}
    for obstacle in pose.obstacles:
        if (then := obstacles.get(obstacle.name)) is not None:
            obstacle.position[:] = lerp(obstacle.position, then.position, fraction)
            obstacle.orientation[:] = nlerp(obstacle.orientation, then.orientation, fraction)
    return pose


def extrapolate(last: pb.Pose, seconds: float) -> pb.Pose:
    pose = deepcopy(last)
    pose.position[:] = moved(last.position, last.velocity, seconds)
    turn = rotation(scaled(last.angular_velocity, seconds))
    pose.orientation[:] = product(turn, last.orientation)
    pose.time += last.rate * seconds
    if last.HasField("source_time"):
        pose.source_time += last.rate * seconds
    return pose
