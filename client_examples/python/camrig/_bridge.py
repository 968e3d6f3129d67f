"""Carries a camera across a gap of several ticks, on the curve that its velocities give."""

import math
from typing import NamedTuple

from camrig._blend import matching_targets
from camrig._rotation import (
    Numbers,
    inverse,
    lerp,
    moved,
    product,
    rotated,
    rotation,
    scaled,
    turn_between,
)
from camrig.v1 import camrig_pb2 as pb

# More than taking up a delay changes `rate` by. A playhead that changes speed turns a corner.
_CORNER_RATE = 0.15
# A cubic goes only forwards if neither tangent is more than 3 chords (Fritsch and Carlson).
_HALF_LONGEST_TANGENT = 1.5


class Gap(NamedTuple):
    seconds: float
    ticks: int
    opens_shot: bool  # No earlier pose of this shot is held.


def bridge(pose: pb.Pose, a: pb.Pose, b: pb.Pose, gap: Gap, fraction: float) -> None:
    """Bends `pose`, which is that fraction along the straight line from `a` to `b`."""
    if gap.ticks < 2 or abs(b.rate - a.rate) >= _CORNER_RATE:
        return
    # At a cut the velocities are zero, whatever the camera is doing.
    known = not gap.opens_shot or any([*a.velocity, *a.angular_velocity])
    chord = moved(b.position, a.position, -1)
    step = _along(chord, a.velocity if known else None, b.velocity, gap, fraction)
    pose.position[:] = moved(a.position, step, 1)
    chord = turn_between(a.orientation, b.orientation)
    turn = _along(chord, a.angular_velocity if known else None, b.angular_velocity, gap, fraction)
    pose.orientation[:] = product(rotation(turn), a.orientation)

    # Targets have no velocity. Each goes straight in the world or in the picture: where it moves
    # less.
    drawn = {target.name: target for target in pose.targets}
    for start, end in matching_targets(a, b):
        first, last = _in_view(a, start.position), _in_view(b, end.position)
        if math.dist(first, last) < math.dist(start.position, end.position):
            ahead = rotated(pose.orientation, lerp(first, last, fraction))
            drawn[start.name].position[:] = moved(pose.position, ahead, 1)


def _in_view(pose: pb.Pose, point: Numbers) -> list[float]:
    return rotated(inverse(pose.orientation), moved(point, pose.position, -1))


def _along(
    chord: Numbers, at_start: Numbers | None, at_end: Numbers, gap: Gap, fraction: float
) -> list[float]:
    """The way gone, on the cubic through each end and the place one tick before it."""
    tick = 1 / gap.ticks
    # The path is `chord * f + bulge * f * (1 - f)`. These are the bulges at those two places.
    early = late = scaled(moved(chord, at_end, -gap.seconds), 1 / (1 - tick))
    if at_start is not None:
        early = scaled(moved(chord, at_start, -gap.seconds), -1 / (1 + tick))
    leaving = _bounded(moved(chord, lerp(early, late, tick), 1), chord)
    arriving = _bounded(moved(chord, lerp(early, late, 1 + tick), -1), chord)
    rest = 1 - fraction
    way = scaled(chord, fraction * fraction * (1 + 2 * rest))
    way = moved(way, leaving, fraction * rest * rest)
    return moved(way, arriving, -fraction * fraction * rest)


def _bounded(tangent: Numbers, chord: Numbers) -> Numbers:
    """The nearest tangent in the ball that reaches from nothing to the longest."""
    centre = scaled(chord, _HALF_LONGEST_TANGENT)
    radius, distance = math.hypot(*centre), math.dist(tangent, centre)
    return lerp(centre, tangent, radius / distance) if distance > radius else tangent
