"""Vectors as [x, y, z] and quaternions as [x, y, z, w]. The formulas hold in either handedness."""

import math
from collections.abc import Sequence
from typing import TypeAlias

Numbers: TypeAlias = Sequence[float]


def dot(a: Numbers, b: Numbers) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def cross(a: Numbers, b: Numbers) -> list[float]:
    return product([*a, 0], [*b, 0])[:3]


def scaled(vector: Numbers, factor: float) -> list[float]:
    return [x * factor for x in vector]


def moved(start: Numbers, direction: Numbers, amount: float) -> list[float]:
    return [x + step * amount for x, step in zip(start, direction, strict=True)]


def lerp(a: Numbers, b: Numbers, fraction: float) -> list[float]:
    return moved(a, moved(b, a, -1), fraction)


def nlerp(a: Numbers, b: Numbers, fraction: float) -> list[float]:
    """Blends two rotations the short way round."""
    blend = lerp(a, scaled(b, -1) if dot(a, b) < 0 else b, fraction)
    return scaled(blend, 1 / math.hypot(*blend))


def rotation(axis_times_degrees: Numbers) -> list[float]:
    degrees = math.hypot(*axis_times_degrees)
    if degrees == 0:
        return [0, 0, 0, 1]
    half = math.radians(degrees) / 2
    return [*scaled(axis_times_degrees, math.sin(half) / degrees), math.cos(half)]


def inverse(orientation: Numbers) -> list[float]:
    x, y, z, w = orientation
    return [-x, -y, -z, w]


def turn_between(a: Numbers, b: Numbers) -> list[float]:
    """The world axis times the degrees that turn `a` into `b`, the short way round."""
    *axis, cosine = product(b, inverse(a))
    sine = math.hypot(*axis)
    degrees = math.degrees(math.atan2(sine, abs(cosine))) * (-2 if cosine < 0 else 2)
    return scaled(axis, degrees / sine if sine > 0 else 0)


def product(a: Numbers, b: Numbers) -> list[float]:
    """The rotation `b`, and then `a`."""
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]


def rotated(orientation: Numbers, vector: Numbers) -> list[float]:
    return product(product(orientation, [*vector, 0]), inverse(orientation))[:3]
