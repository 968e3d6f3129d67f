"""Turns a jittery, lossy stream of frames into a smooth pose for any instant.

This is the reference for the samplers of the other clients. docs/writing-a-client.md states the
algorithm.
"""

from bisect import bisect_left, bisect_right
from copy import deepcopy
from operator import attrgetter
from typing import NamedTuple

from camrig._blend import extrapolate, interpolate, matching_targets
from camrig._bridge import Gap, bridge
from camrig._lag import Lag, pacing_lag
from camrig._rotation import lerp
from camrig.v1 import camrig_pb2 as pb

DEFAULT_BUFFER = 0.1

# Seconds a second. Motion on screen is never faster or slower than it should be by more than this.
_SLEW = 0.01
_WINDOW_SECONDS = 2.0
_LEAP_SECONDS = 0.25
_LATE_PATIENCE_SECONDS = 0.5
_MAX_EXTRAPOLATION_SECONDS = 0.25  # On the clock, and also of action.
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
        self._lag = Lag(buffer)
        self._clock: _Clock | None = None
        self._cameras: dict[str, list[_Entry]] = {}

    def pace(self, pose_rate: float, batch_time: float, udp: bool, now: float) -> None:
        """Stays further behind than `buffer`, to suit these fields of an accepted `Subscribe`."""
        seconds = self._buffer + pacing_lag(self._tick_rate, pose_rate, batch_time, udp)
        if self._clock is None:
            self._lag = Lag(seconds)
        else:
            self._lag.head_for(seconds, now)

    def add(self, frame: pb.Frame, arrival: float) -> None:
        """Takes frames and batches in any order. It keeps their poses, so do not change them."""
        room_time = frame.tick / self._tick_rate
        if self._clock is None:
            self._clock = _Clock(arrival - room_time, arrival)
        else:
            self._clock.observe(arrival - room_time, arrival)
        for each in (*frame.earlier, frame):
            for pose in each.poses:
                self._insert(_Entry(each.tick / self._tick_rate, pose))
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
        shown = now - self._clock.offset_at(now) - self._lag.at(now)
        index = bisect_right(entries, shown, key=_room_time) - 1
        if index < 0:
            return Sample(deepcopy(entries[0].pose), 0)

        last = entries[index]
        elapsed = shown - last.room_time
        before = _in_same_shot(entries, index - 1, last)
        if following := _in_same_shot(entries, index + 1, last):
            span = following.room_time - last.room_time
            gap = Gap(span, round(span * self._tick_rate), opens_shot=before is None)
            pose = interpolate(last.pose, following.pose, elapsed / span)
            bridge(pose, last.pose, following.pose, gap, elapsed / span)
            return Sample(pose, 0)

        seconds = min(elapsed, _MAX_EXTRAPOLATION_SECONDS / max(abs(last.pose.rate), 1))
        pose = extrapolate(last.pose, seconds)
        if before:
            # Targets carry no velocity. A negative fraction continues their last step.
            fraction = -self._steps_in(seconds, before.pose, last.pose)
            for target, earlier in matching_targets(pose, before.pose):
                target.position[:] = lerp(target.position, earlier.position, fraction)
        return Sample(pose, seconds)

    def newest(self, camera: str) -> pb.Pose | None:
        """The camera's latest pose, with no buffering."""
        entries = self._cameras.get(camera)
        return entries[-1].pose if entries else None

    def _steps_in(self, seconds: float, before: pb.Pose, last: pb.Pose) -> float:
        """The action that passes in `seconds`, as a multiple of that between the two poses."""
        step = last.time - before.time
        # A playhead that has just turned round may be back where it was, which shows no motion.
        usable = abs(step) > abs(last.rate) / self._tick_rate / 2
        return last.rate * seconds / step if usable else 0

    def _insert(self, entry: _Entry) -> None:
        entries = self._cameras.setdefault(entry.pose.camera, [])
        index = bisect_left(entries, entry.room_time, key=_room_time)
        if index < len(entries) and entries[index].room_time == entry.room_time:
            entries[index] = _Entry(entry.room_time, _merge(entries[index].pose, entry.pose))
            return
        entries.insert(index, entry)
        kept_seconds = self._lag.longest + _HISTORY_SECONDS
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
