"""A tripod with its own settings, on a real football move."""

import csv
import math
from itertools import groupby, pairwise

import pytest

from processes import run
from tables import read_poses

RATE = 20
TABLE = ("--frame", "z_up", "--rate", RATE, "--columns", "id=player", "--scale", "1.05,0.68,1")


def read_ball(track):
    """The ball's position in metres, by frame number."""
    with track.open(newline="") as file:
        return {
            int(row["frame"]): (float(row["x"]) * 1.05, float(row["y"]) * 0.68, float(row["z"]))
            for row in csv.DictReader(file)
            if row["player"] == "0"
        }


def axes_of(pose):
    """The camera's right, forward and up: the columns of its rotation matrix."""
    x, y, z, w = (pose[f"q{part}"] for part in "xyzw")
    return (
        (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
        (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
        (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)),
    )


def picture_height(pose):
    return 2 * math.tan(math.radians(pose["fov"]) / 2)


def off_middle(pose, point):
    """In pictures, along whichever of the width and height is the further."""
    offset = [there - pose[axis] for there, axis in zip(point, "xyz", strict=True)]
    right, ahead, up = (
        sum(a * b for a, b in zip(axis, offset, strict=True)) for axis in axes_of(pose)
    )
    assert ahead > 0
    return max(abs(right) * 9 / 16, abs(up)) / (ahead * picture_height(pose))


def zoom_reversals(poses):
    """How often a zoom of over 1% a second is followed by one the other way."""
    rates = [math.log(picture_height(b) / picture_height(a)) * RATE for a, b in pairwise(poses)]
    runs = list(groupby(rate > 0 for rate in rates if abs(rate) > 0.01))
    return max(len(runs) - 1, 0)


@pytest.mark.parametrize("foresight", [0, 1])
@pytest.mark.parametrize("place", [(), ("--set", "position=[52.5,-20,15]")], ids=["own", "stand"])
def test_the_ball_stays_in_the_middle_with_a_level_horizon_and_no_pumping(
    real_data, place, foresight
):
    track = real_data("tracks/football_goal.csv")
    camera = ("--rig", "tripod", "--set", "target=0", "--set", f"foresight={foresight}", *place)
    baked = run("bake", track, *TABLE, *camera, "--fps", RATE, "--out", "-")
    assert baked.returncode == 0, baked.stderr
    poses = read_poses(baked.stdout)
    ball = read_ball(track)
    assert len(poses) == len(ball)

    offsets = [off_middle(pose, ball[round(pose["time"] * RATE)]) for pose in poses]
    assert sum(offset <= 0.4 for offset in offsets) >= 0.99 * len(poses)
    assert max(abs(axes_of(pose)[0][2]) for pose in poses) < 1e-6
    assert zoom_reversals(poses) == 0
    assert len({(pose["x"], pose["y"], pose["z"], pose["cut"]) for pose in poses}) == 1
