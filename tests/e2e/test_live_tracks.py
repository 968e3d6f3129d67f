"""The main job: a track is fed in, a rig films it, poses come out, and the log verifies."""

import csv
import math
from statistics import median

import pytest
from pytest import approx

import camrig
from checks import assert_every_tick, assert_log_verifies
from tables import read_poses, write_track

RACE_CAR_COLUMNS = {
    "time": "Timestamp",
    "x": "Motion_WorldPositionX",
    "y": "Motion_WorldPositionY",
    "z": "Motion_WorldPositionZ",
}
DISTANCE, HEIGHT, SMOOTHING, DELAY = 6, 2, 0.2, 0.1


@pytest.fixture(params=[[], ["--udp"]], ids=["tcp", "udp"])
def film(request, serve, spawn, tmp_path):
    """film(TRACKS, OPTION...) feeds a recording server, and checks what two spectators get.

    Returns the chase camera's poses, and the target's last position.
    """
    transport = request.param

    def feed_and_watch(*table):
        server = serve("--record", tmp_path / "logs")
        with camrig.connect(port=server.port, udp=bool(transport)) as client:
            shot = {"distance": DISTANCE, "height": HEIGHT, "smoothing": SMOOTHING, "delay": DELAY}
            client.set_camera("tv", "chase", target="target", **shot)
            client.subscribe("tv")
            watch = spawn("watch", "tv", "--server", server.address, "--count", 120, *transport)
            watch.stdout.wait_for("time,camera")

            feed = spawn("feed", *table, "--server", server.address, *transport)
            frames = []
            while feed.running or (frames and watch.running):
                frames += client.poll(0.1)
            assert feed.wait() == 0, feed.stderr.text
            frames += client.poll(1)
            (target,) = client.describe().targets
        assert watch.wait() == 0, watch.stderr.text
        server.stop()

        assert_spectators_agree(server, frames, read_poses(watch.stdout.text))
        assert_log_verifies(tmp_path / "logs")
        return [frame.poses[0] for frame in frames], list(target.position)

    return feed_and_watch


def assert_spectators_agree(server, frames, rows):
    watched = {round((row["time"] + DELAY) * 60): row for row in rows}
    assert len(watched) == len(rows) == 120
    assert_every_tick(watched, server)
    assert_every_tick([frame.tick for frame in frames], server)

    polled = {frame.tick: frame.poses[0] for frame in frames}
    for tick, row in watched.items():
        assert polled[tick].time == approx(tick / 60 - DELAY)
        assert list(polled[tick].position) == approx([row[axis] for axis in "xyz"], abs=1e-4)


def test_a_chase_camera_trails_a_generated_track_by_its_smoothing(film, tmp_path):
    start, speed = 1.7e9, 5
    track = write_track(tmp_path / "t.csv", 3, start=start, target=lambda t: (speed * t, 1, 0))

    poses, last_position = film(track)

    settled = [pose for pose in poses if 1.5 < pose.source_time - start < 2.9]
    gaps = [speed * (pose.source_time - start) - pose.position[0] for pose in settled]
    assert median(gaps) == approx(DISTANCE + speed * SMOOTHING, abs=0.05)
    assert median(pose.position[1] for pose in settled) == approx(1 + HEIGHT)
    assert median(pose.velocity[0] for pose in settled) == approx(speed, rel=0.05)
    assert last_position == approx([3 * speed, 1, 0])


def test_a_real_race_is_filmed_from_the_file_as_it_is(real_data, film):
    track = real_data("tracks/race_car.csv")
    with track.open() as file:
        rows = list(csv.DictReader(file))
    path = [[float(row[RACE_CAR_COLUMNS[axis]]) for axis in "xyz"] for row in rows]
    columns = ",".join(f"{role}={name}" for role, name in RACE_CAR_COLUMNS.items())

    poses, last_position = film(track, "--speed", 200, "--time-unit", "ms", "--columns", columns)

    assert last_position == approx(path[-1])
    assert all(math.hypot(*pose.orientation) == approx(1) for pose in poses)
    # The camera leaves the start with the car.
    assert max(math.dist(pose.position, poses[0].position) for pose in poses) > 300
