"""`camrig feed`, `watch` and `ctl` against a real server."""

import json
import math
import re
import resource
import signal
import subprocess
import time
from collections import Counter
from itertools import pairwise
from statistics import mode

import pytest
from pytest import approx

from loopback_proxy import LoopbackProxy
from processes import PATIENCE, PROGRAM, failure, run, succeed
from tables import read_poses, write_track

by_each_transport = pytest.mark.parametrize("transport", [[], ["--udp"]], ids=["tcp", "udp"])


def position(row):
    return row["x"], row["y"], row["z"]


def by_name(entries):
    return {entry["name"]: entry for entry in entries}


# ---- feed, ctl and watch together ----


@by_each_transport
def test_a_chase_camera_trails_a_fed_target_by_its_heading(server, spawn, tmp_path, transport):
    # Yaw 90 faces -X, so the camera is at (d sin 90, h, d cos 90) from the target.
    table = tmp_path / "west.csv"
    table.write_text("time,x,y,z,yaw\n" + "".join(f"{n / 20},3,1,2,90\n" for n in range(20)))
    camera = ["tv", "--rig", "chase", "target=target", "distance=10", "height=10", "smoothing=0"]
    succeed(server, "ctl", "set", *camera)
    spawn("feed", table, "--loop", "--server", server.address, *transport)

    rows = read_poses(succeed(server, "watch", "tv", "--count", 30, *transport).stdout)

    assert len(rows) == 30
    # Yaw 90, then pitch -45.
    sin, cos = (math.sqrt(0.5) * f(math.radians(22.5)) for f in (math.sin, math.cos))
    for row in rows:
        assert position(row) == approx((13, 11, 2), abs=1e-5)
        alignment = -sin * row["qx"] + cos * row["qy"] + sin * row["qz"] + cos * row["qw"]
        assert abs(alignment) == approx(1, abs=1e-8)
        assert (row["camera"], row["fov"]) == ("tv", 60)


@by_each_transport
@pytest.mark.parametrize("speed", [1, 4])
def test_feed_sends_the_tables_stamps_rescaled_about_the_first(
    server, client, spawn, tmp_path, transport, speed
):
    table = write_track(tmp_path / "t.csv", 120, start=500, hero=lambda t: (2 * t, 0, 0))
    client.set_camera("tv", "follow", target="hero", offset=[0, 5, 10], smoothing=0, delay=1)
    client.ok(subscribe={"cameras": ["tv"]})
    spawn("feed", table, "--speed", speed, "--server", server.address, *transport)

    pose = client.pose(lambda pose: pose.get("sourceTime", 0) > 500.5)

    expected = 2 * speed * (pose["sourceTime"] - 500)
    assert pose["position"] == approx([expected, 5, 10], abs=0.01)


# ---- feed ----


@by_each_transport
def test_feed_takes_real_time_and_ends_once_the_server_has_it_all(server, client, track, transport):
    started = time.monotonic()
    result = succeed(server, "feed", track, "--speed", 0.5, *transport)

    assert time.monotonic() - started >= 1
    assert "sent 16 samples at 16 instants" in result.stderr
    assert by_name(client.describe()["targets"])["hero"]["position"] == approx([5, 0, 0])


def test_feed_reads_table_options_and_joins_the_room_named(server, connect, tmp_path):
    table = tmp_path / "cm.csv"
    table.write_text("ms,px,py,pz\n0,100,200,300\n")
    options = ["--columns", "time=ms,x=px,y=py,z=pz", "--time-unit", "ms", "--scale", 0.01]
    succeed(server, "feed", table, *options, "--frame", "z_up", "--room", "pit", "--clock", "own")

    (target,) = connect(server).hello(room="pit").describe()["targets"]
    assert target["position"] == approx([1, 3, -2])


def test_feed_splits_a_crowd_into_datagrams_that_fit(server, client, tmp_path):
    crowd = {f"player{n}": lambda t, n=n: (n, 0, 0) for n in range(200)}
    table = write_track(tmp_path / "crowd.csv", 0, **crowd)
    with LoopbackProxy(server) as proxy:
        succeed(proxy, "feed", table, "--udp")

    assert 1000 < max(map(len, proxy.datagrams)) <= 1200
    placed = {target["name"]: target["position"][0] for target in client.describe()["targets"]}
    assert placed == {f"player{n}": n for n in range(200)}


def test_feed_keeps_udp_alive_through_a_pause(server, spawn, tmp_path):
    table = write_track(tmp_path / "pause.csv", 1000, rate=0.001, hero=lambda t: (0, 0, 0))
    with LoopbackProxy(server) as proxy:
        feed = spawn("feed", table, "--udp", "--server", proxy.address)
        feed.stderr.wait_for(r"\n")
        wanted = len(proxy.datagrams) + 3  # The first sample, and two keep-alives.
        deadline = time.monotonic() + PATIENCE
        while len(proxy.datagrams) < wanted:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        feed.send_signal(signal.SIGINT)
        assert feed.wait() == 0
    assert "sent 1 sample at 1 instant " in feed.stderr.text


def test_a_looping_feed_cuts_at_each_lap_while_its_stamps_rise(server, client, spawn, track):
    client.set_camera("tv", "follow", target="hero", offset=[0, 5, 10], smoothing=0, delay=1)
    client.ok(subscribe={"cameras": ["tv"]})
    feed = spawn("feed", track, "--loop", "--server", server.address)
    lap = 0.5 + 1 / 30

    first = client.pose(lambda pose: "sourceTime" in pose)
    later = client.pose(
        lambda pose: pose["cut"] >= first["cut"] + 2 and 1 < pose["position"][0] < 4
    )

    assert later["sourceTime"] > 100 + 2 * lap
    assert later["position"][0] == approx(10 * ((later["sourceTime"] - 100) % lap), abs=0.01)
    feed.send_signal(signal.SIGINT)
    assert feed.wait() == 0
    assert re.search(r"sent \d+ samples", feed.stderr.text)


@by_each_transport
def test_feed_reports_refusals_and_fails(server, client, track, transport):
    client.ok(setTarget={"name": "hero", "mover": "steer"})
    complaint = failure(server, "feed", track, *transport)
    assert re.search(r"refused: .*'hero'", complaint)
    assert "refused 16 messages" in complaint


def test_feed_names_the_line_of_a_broken_table_and_sends_nothing(server, client, tmp_path):
    table = tmp_path / "broken.csv"
    table.write_text("time,x,y,z\n0,0,0,0\n1,oops,0,0\n")
    assert "broken.csv:3" in failure(server, "feed", table)
    assert client.describe()["targets"] == []


# ---- watch ----


@by_each_transport
def test_watch_prints_every_camera_for_the_ticks_asked(filming, client, transport):
    # More poses than one datagram holds.
    names = [f"camera{n}" for n in range(30)]
    for height, name in enumerate(names):
        client.set_camera(name, "follow", target="hero", offset=[0, height, 10])
    client.ok(subscribe={"cameras": names[-1:]})
    client.frame()

    table = succeed(filming, "watch", *names, "--count", 5, *transport).stdout

    assert table.startswith("time,camera,x,y,z,qx,qy,qz,qw,fov,cut\n")
    rows = read_poses(table)
    assert Counter(row["camera"] for row in rows) == dict.fromkeys(names, 5)
    assert all(position(row) == (0, names.index(row["camera"]), 10) for row in rows)


@by_each_transport
def test_watch_prints_each_frame_of_a_batch_at_the_rate_asked(filming, transport):
    pacing = ("--pose-rate", 20, "--batch-time", 0.2)
    rows = read_poses(succeed(filming, "watch", "tv", "--count", 8, *pacing, *transport).stdout)

    steps = [round((b["time"] - a["time"]) * 60) for a, b in pairwise(rows)]
    assert (len(rows), min(steps), mode(steps)) == (8, 3, 3)


def test_watch_names_a_batch_time_that_is_too_long(filming):
    assert "at most 1 s" in failure(filming, "watch", "tv", "--batch-time", 2)


def test_watch_prints_in_the_frame_asked(filming):
    (row,) = read_poses(succeed(filming, "watch", "tv", "--count", 1, "--frame", "unreal").stdout)
    assert position(row) == approx((-1000, 0, 500))


def test_watch_refuses_an_unknown_camera(filming):
    complaint = failure(filming, "watch", "tv", "blimp")
    assert "'blimp'" in complaint
    assert "--wait" in complaint


def test_watch_can_wait_for_a_camera_and_says_so(filming, client, spawn):
    watch = spawn("watch", "blimp", "--wait", "--count", 1, "--server", filming.address)
    watch.stderr.wait_for("no camera 'blimp'")
    client.set_camera("blimp", "follow", target="hero")
    assert watch.wait() == 0
    assert len(read_poses(watch.stdout.text)) == 1


def test_watch_says_once_that_the_target_is_missing(server, client, spawn):
    client.set_camera("tv", "chase", target="ghost")
    watch = spawn("watch", "tv", "--server", server.address)
    watch.stderr.wait_for("no pose until its target 'ghost' exists")
    time.sleep(0.5)  # Time to say it again.
    client.place("ghost", [0, 0, 0])
    watch.stdout.wait_for(",tv,")
    watch.send_signal(signal.SIGINT)
    assert watch.wait() == 0
    assert watch.stderr.text.count("\n") == 1


@by_each_transport
def test_watch_sleeps_between_frames(filming, transport):
    def cpu_seconds():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, started = cpu_seconds(), time.monotonic()
    succeed(filming, "watch", "tv", "--count", 120, *transport)
    assert cpu_seconds() - before < (time.monotonic() - started) / 4


def test_a_closed_pipe_ends_watch_quietly(filming):
    command = [PROGRAM, "watch", "tv", "--server", filming.address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watch:
        try:
            watch.stdout.readline()
            watch.stdout.close()
            assert watch.wait(PATIENCE) == 0
            assert watch.stderr.read() == b""
        finally:
            watch.kill()


# ---- ctl ----


def test_ctl_sets_only_what_it_names(server, client):
    succeed(server, "ctl", "set", "tv", "rig=chase", "target=7", "distance=6", "height=3")
    succeed(server, "ctl", "set", "--set", "lens.fov=50", "tv", "height=null", "--cut")

    (camera,) = client.describe()["cameras"]
    assert camera["rig"] == "chase"
    assert camera["params"] == {"target": "7", "distance": 6, "lens.fov": 50}


def test_ctl_takes_its_options_before_or_after_the_verb(server, connect):
    place = ["--server", server.address, "--room", "pit", "--frame", "unreal"]
    camera = ["--rig", "follow", "target=hero", "offset=[-1000,0,500]"]
    assert run("ctl", *place, "set", "list", *camera).returncode == 0
    assert run("ctl", "set", "watch", *camera, *place).returncode == 0

    cameras = by_name(connect(server).hello(room="pit").describe()["cameras"])
    assert cameras["list"]["params"]["offset"] == approx([0, 5, 10])
    assert cameras["watch"]["params"] == cameras["list"]["params"]


def test_ctl_makes_changes_and_removes_a_target_with_a_mover(server, client):
    succeed(server, "ctl", "set", "hero", "--mover", "path", "points=[[0,0,0],[10,0,0]]")
    succeed(server, "ctl", "set", "hero", "--target", "speed=3")
    (target,) = client.describe()["targets"]
    assert target["mover"] == "path"
    assert target["params"] == {"points": [[0, 0, 0], [10, 0, 0]], "speed": 3}

    succeed(server, "ctl", "remove", "hero", "--target")
    assert client.describe()["targets"] == []


def test_ctl_removes_a_camera_once(filming, client):
    succeed(filming, "ctl", "remove", "tv")
    assert client.describe()["cameras"] == []
    assert "'tv'" in failure(filming, "ctl", "remove", "tv")


def test_ctl_lists_cameras_and_targets(filming, client):
    client.set_camera("idle", "chase", target="ghost")
    client.ok(subscribe={"cameras": ["tv"]})
    client.frame()

    listing = succeed(filming, "ctl", "list").stdout

    assert listing.startswith("room 'main' at 60 Hz")
    assert re.search(r'^idle +chase +waiting +target="ghost"$', listing, re.M)
    assert re.search(r"^tv +follow +(tracking|holding) +offset=\[0, 5, 10\] smo", listing, re.M)
    assert re.search(r"^hero +\(fed\) +\[0.00, 0.00, 0.00\] +[\d.]+ s$", listing, re.M)


def test_ctl_lists_a_description_larger_than_any_request_as_json(server, client):
    points = [[n, 0, n % 2] for n in range(8000)]
    for name in "abcde":
        client.ok(setTarget={"name": name, "mover": "path", "params": {"points": points}})

    description = json.loads(succeed(server, "ctl", "list", "--json").stdout)

    assert [target["params"]["points"] for target in description["targets"]] == [points] * 5
    assert "chase" in by_name(description["rigs"])


def test_a_bad_parameter_is_refused_by_name_and_changes_nothing(filming, client):
    before = client.describe()["cameras"][0]["params"]
    assert "did you mean 'offset'" in failure(filming, "ctl", "set", "tv", "delay=1", "ofset=1")
    assert client.describe()["cameras"][0]["params"] == before


@by_each_transport
def test_ctl_ping_reads_the_rooms_clock(server, client, transport):
    before = client.ask(ping={})["pong"]["roomTime"]
    printed = succeed(server, "ctl", "ping", *transport).stdout
    after = client.ask(ping={})["pong"]["roomTime"]

    trip, room_time = re.fullmatch(r"round trip (\S+) ms, room time (\S+) s\n", printed).groups()
    assert before - 0.001 <= float(room_time) <= after + float(trip) / 1000 + 0.001
