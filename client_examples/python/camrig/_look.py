"""Turns a pose as the server will when look input reaches it."""

import math
from typing import NamedTuple

from camrig._rotation import Numbers, cross, dot, moved, product, rotated, rotation, scaled
from camrig.v1 import camrig_pb2 as pb


class Axes(NamedTuple):
    up: Numbers
    forward: Numbers


AXES = {
    "gltf": Axes(up=(0, 1, 0), forward=(0, 0, -1)),
    "unity": Axes(up=(0, 1, 0), forward=(0, 0, 1)),
    "unreal": Axes(up=(0, 0, 1), forward=(1, 0, 0)),
    "z_up": Axes(up=(0, 0, 1), forward=(0, 1, 0)),
    "source": Axes(up=(0, 0, 1), forward=(1, 0, 0)),
}


def limit_pitch(pose: pb.Pose, axes: Axes, pitch: float, limits: tuple[float, float]) -> float:
    """As much of a change of pitch as stays in limits. A view already beyond them is left there."""
    height = dot(rotated(pose.orientation, axes.forward), axes.up)
    now = math.degrees(math.asin(min(max(height, -1), 1)))
    lowest, highest = limits
    return min(max(pitch, min(lowest - now, 0)), max(highest - now, 0))


def turned(pose: pb.Pose, axes: Axes, yaw: float, pitch: float) -> Numbers:
    """The pose's orientation, turned by these degrees."""
    # A positive turn about forward x up raises the view in either handedness.
    tilt = rotation(scaled(cross(axes.forward, axes.up), pitch))
    return product(rotation(scaled(axes.up, yaw)), product(pose.orientation, tilt))


def swing(pose: pb.Pose, axes: Axes, orientation: Numbers, pivot_distance: float) -> None:
    """Gives a pose this orientation, while the point `pivot_distance` ahead of it stays put."""
    pivot = moved(pose.position, rotated(pose.orientation, axes.forward), pivot_distance)
    pose.orientation[:] = orientation
    pose.position[:] = moved(pivot, rotated(orientation, axes.forward), -pivot_distance)
