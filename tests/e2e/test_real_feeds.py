"""Cleaning and foresight through the real program: on the real tracks, and live against a bake."""

import csv
import io
import math
from itertools import pairwise

import pytest

from processes import run

RACE_CAR = (
    *("--time-unit", "ms", "--columns"),
    "time=Timestamp,x=Motion_WorldPositionX,y=Motion_WorldPositionY,z=Motion_WorldPositionZ",
)
CAR_SOCCER = ("--frame", "unreal", "--missing", -100)
# Where each hole in the recording ends.
KICK_OFFS = [55.4, 94.5, 117.9, 167.2, 194.0, 292.8, 376.3]


def follow(track, *options):
    """(time, position, cut) for each pose of a `follow` camera at the target itself."""
    baked = run("bake", track, "--rig", "follow", "--set", "offset=[0,0,0]", *options, "--out", "-")
    assert baked.returncode == 0, baked.stderr
    return [
        (float(row["time"]), [float(row[axis]) for axis in "xyz"], int(row["cut"]))
        for row in csv.DictReader(io.StringIO(baked.stdout))
    ]


def speeds(poses):
    return [math.dist(a[1], b[1]) / (b[0] - a[0]) for a, b in pairwise(poses) if a[2] == b[2]]


def test_the_balls_camera_cuts_at_the_seven_kick_offs_and_nowhere_else(real_data):
    track = real_data("tracks/car_soccer.csv")
    poses = follow(track, *CAR_SOCCER, "--set", "target=ball", "--set", "foresight=1")
    cuts = [b[0] for a, b in pairwise(poses) if a[2] != b[2]]
    assert len(cuts) == len(KICK_OFFS)
    assert all(start < cut < start + 10 for cut, start in zip(cuts, KICK_OFFS, strict=True))


def test_a_cars_camera_neither_darts_nor_pulses(real_data):
    poses = follow(real_data("tracks/car_soccer.csv"), *CAR_SOCCER, "--set", "target=car1")
    # The game's cars do at most 23 m/s, and gain about 26 m/s a second at full boost.
    assert max(speeds(poses)) < 2600
    changes = [abs(b - a) * 60 for a, b in pairwise(speeds(poses))]
    assert sorted(changes)[len(changes) * 9 // 10] < 2600


def test_the_race_cars_lone_outlier_moves_nothing(real_data, tmp_path):
    track = real_data("tracks/race_car.csv")
    lines = track.read_text().splitlines(keepends=True)
    without = tmp_path / "without.csv"
    without.write_text("".join(lines[:1525] + lines[1526:]))
    options = (*RACE_CAR, "--set", "foresight=1", "--fps", 10)
    assert follow(track, *options) == follow(without, *options)


def test_a_track_fed_live_gives_the_path_of_its_bake(tmp_path, serve, connect, spawn):
    def row(number):
        time = number * 0.05 + 0.01 * math.sin(7 * number)
        moved = (number - number % 2) * 0.05  # Every second sample is a stale repeat.
        off = 300 if number == 41 else 0
        return f"{time:.4f},{8 * math.sin(moved)},{off},{-6 * moved + 500 * (number >= 60)}\n"

    track = tmp_path / "dirty.csv"
    track.write_text("time,x,y,z\n" + "".join(row(n) for n in range(100) if not 20 < n < 26))
    baked = follow(track, "--set", "foresight=0.5", "--fps", 1000)

    server = serve()
    client = connect(server).hello()
    client.set_camera("tv", "follow", target="target", offset=[0, 0, 0], delay=1, foresight=0.5)
    client.ok(subscribe={"cameras": ["tv"]})
    spawn("feed", track, "--server", server.address)

    compared = 0
    while (pose := client.pose())["sourceTime"] < 4:
        # A cut falls on a tick, and the two rooms' ticks do not fall at the same source times.
        if 1 < pose["sourceTime"] < 2.4 or pose["sourceTime"] > 3.6:
            _, position, _ = baked[round(pose["sourceTime"] * 1000)]
            assert pose["position"] == pytest.approx(position, abs=0.01)
            compared += 1
    assert compared > 30
    (target,) = client.describe()["targets"]
    assert (target["feed"]["outliers"], target["feed"]["teleports"]) == ("1", "1")
