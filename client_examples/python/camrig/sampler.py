"""Turns a jittery, lossy stream of frames into a smooth pose for any instant.

This is the reference for the samplers of the other clients. docs/writing-a-client.md states the
algorithm.
"""

from bisect import bisect_left, bisect_right
from copy import deepcopy
from operator import attrgetter
from typing import NamedTuple

from camrig._rotation import lerp, moved, nlerp, product, rotation, scaled
from camrig.v1 import camrig_pb2 as pb

DEFAULT_BUFFER = 0.1

# Seconds a second. Motion on screen is never faster or slower than it should be by more than this.
_SLEW = 0.01
_WINDOW_SECONDS = 2.0
_LEAP_SECONDS = 0.25
_LATE_PATIENCE_SECONDS = 0.5
_MAX_EXTRAPOLATION_SECONDS = 0.25
_HISTORY_SECONDS = 1.0
_FORGET_SECONDS = 60.0


class Sample(NamedTuple):
    """A camera at render time."""

    pose: pb.Pose
    extrapolated: float  # Seconds past the pose that it was made from; 0 if it lies between two.


class _Entry(NamedTuple):
    room_time: float
    pose: pb.Pose


_room_time = attrgetter("room_time")


class _Clock:
    """Local time minus room time, as the least delayed of the recent frames shows it."""

    _late_since: float | None

    def __init__(self, observed: float, arrival: float) -> None:
        self._restart(observed, arrival)

    def offset_at(self, now: float) -> float:
        reach = _SLEW * max(now - self._base_time, 0)
        goal = min(self._least_now, self._least_before)
        return self._base + min(max(goal - self._base, -reach), reach)

    def observe(self, observed: float, arrival: float) -> None:
        error = observed - self.offset_at(arrival)
        if abs(error) <= _LEAP_SECONDS:
            self._follow(observed, arrival)
        elif error < 0:
            self._restart(observed, arrival)
        elif self._late_since is None:
            # Late frames are a stall's backlog, unless they go on being late.
            self._late_since = arrival
        elif arrival - self._late_since >= _LATE_PATIENCE_SECONDS:
            self._restart(observed, arrival)

    def _restart(self, observed: float, arrival: float) -> None:
        self._base = self._least_now = self._least_before = observed
        self._base_time = self._window_start = arrival
        self._late_since = None

    def _follow(self, observed: float, arrival: float) -> None:
        self._base = self.offset_at(arrival)
        self._base_time = arrival
        self._late_since = None
        if not 0 <= arrival - self._window_start < _WINDOW_SECONDS:
            self._least_before, self._least_now = self._least_now, observed
            self._window_start = arrival
        self._least_now = min(self._least_now, observed)


class Sampler:
    """Shows each camera `buffer` seconds behind the stream. It reads no clock of its own.

    `arrival` and `now` are seconds on any one local clock.
    """

    def __init__(self, tick_rate: float, buffer: float = DEFAULT_BUFFER) -> None:
        self._tick_rate = tick_rate
        self._buffer = buffer
        self._clock: _Clock | None = None
        self._cameras: dict[str, list[_Entry]] = {}

    def add(self, frame: pb.Frame, arrival: float) -> None:
        """Takes frames in any order. It keeps their poses, so do not change them afterwards."""
        room_time = frame.tick / self._tick_rate
        if self._clock is None:
            self._clock = _Clock(arrival - room_time, arrival)
        else:
            self._clock.observe(arrival - room_time, arrival)
        for pose in frame.poses:
            self._insert(_Entry(room_time, pose))
        self._cameras = {
            camera: entries
            for camera, entries in self._cameras.items()
            if room_time - entries[-1].room_time <= _FORGET_SECONDS
        }

    def sample(self, camera: str, now: float) -> Sample | None:
        """The pose to draw at `now`, or None if the camera has sent none."""
        entries = self._cameras.get(camera)
        if not entries or self._clock is None:
            return None
        shown = now - self._clock.offset_at(now) - self._buffer
        index = bisect_right(entries, shown, key=_room_time) - 1
        if index < 0:
            return Sample(deepcopy(entries[0].pose), 0)

        last = entries[index]
        elapsed = shown - last.room_time
        if following := _in_same_shot(entries, index + 1, last):
            fraction = elapsed / (following.room_time - last.room_time)
            return Sample(_interpolate(last.pose, following.pose, fraction), 0)

        seconds = min(elapsed, _MAX_EXTRAPOLATION_SECONDS)
        pose = _extrapolate(last.pose, seconds)
        if before := _in_same_shot(entries, index - 1, last):
            # Targets carry no velocity. A negative fraction continues their last step.
            fraction = -seconds / (last.room_time - before.room_time)
            for target, earlier in _matching_targets(pose, before.pose):
                target.position[:] = lerp(target.position, earlier.position, fraction)
        return Sample(pose, seconds)

    def newest(self, camera: str) -> pb.Pose | None:
        """The camera's latest pose, with no buffering."""
        entries = self._cameras.get(camera)
        return entries[-1].pose if entries else None

    def _insert(self, entry: _Entry) -> None:
        entries = self._cameras.setdefault(entry.pose.camera, [])
        index = bisect_left(entries, entry.room_time, key=_room_time)
        if index < len(entries) and entries[index].room_time == entry.room_time:
            entries[index] = _Entry(entry.room_time, _merge(entries[index].pose, entry.pose))
            return
        entries.insert(index, entry)
        kept_seconds = self._buffer + _HISTORY_SECONDS
        while len(entries) > 1 and entries[-1].room_time - entries[1].room_time > kept_seconds:
            del entries[0]


def _in_same_shot(entries: list[_Entry], index: int, other: _Entry) -> _Entry | None:
    if 0 <= index < len(entries) and entries[index].pose.cut == other.pose.cut:
        return entries[index]
    return None


def _merge(held: pb.Pose, part: pb.Pose) -> pb.Pose:
    pose = deepcopy(held)
    names = {target.name for target in held.targets}
    pose.targets.extend(target for target in part.targets if target.name not in names)
    names = {obstacle.name for obstacle in held.obstacles}
    pose.obstacles.extend(obstacle for obstacle in part.obstacles if obstacle.name not in names)
    return pose


def _matching_targets(a: pb.Pose, b: pb.Pose) -> list[tuple[pb.TargetPose, pb.TargetPose]]:
    """The targets that are in both poses, and did not teleport between them."""
    others = {(target.name, target.cut): target for target in b.targets}
    return [
        (target, others[key])
        for target in a.targets
        if (key := (target.name, target.cut)) in others
    ]


def _interpolate(a: pb.Pose, b: pb.Pose, fraction: float) -> pb.Pose:
    pose = deepcopy(a)
    pose.time += (b.time - a.time) * fraction
    pose.fov += (b.fov - a.fov) * fraction
    pose.position[:] = lerp(a.position, b.position, fraction)
    pose.velocity[:] = lerp(a.velocity, b.velocity, fraction)
    pose.angular_velocity[:] = lerp(a.angular_velocity, b.angular_velocity, fraction)
    pose.orientation[:] = nlerp(a.orientation, b.orientation, fraction)
    if a.HasField("source_time") and b.HasField("source_time"):
        pose.source_time += (b.source_time - a.source_time) * fraction
    if a.local_orientation and b.local_orientation:
        pose.local_orientation[:] = nlerp(a.local_orientation, b.local_orientation, fraction)
    for target, later in _matching_targets(pose, b):
        target.position[:] = lerp(target.position, later.position, fraction)
        target.orientation[:] = nlerp(target.orientation, later.orientation, fraction)
    obstacles = {obstacle.name: obstacle for obstacle in b.obstacles}
    for obstacle in pose.obstacles:
        if (then := obstacles.get(obstacle.name)) is not None:
            obstacle.position[:] = lerp(obstacle.position, then.position, fraction)
            obstacle.orientation[:] = nlerp(obstacle.orientation, then.orientation, fraction)
    return pose


def _extrapolate(last: pb.Pose, seconds: float) -> pb.Pose:
    pose = deepcopy(last)
    pose.position[:] = moved(last.position, last.velocity, seconds)
    turn = rotation(scaled(last.angular_velocity, seconds))
    pose.orientation[:] = product(turn, last.orientation)
    pose.time += last.rate * seconds
    if last.HasField("source_time"):
        pose.source_time += last.rate * seconds
    return pose
