"""`ctl take`, `ctl event`, and the cut tables of `bake` and `watch`."""

import csv
import io
import re
import subprocess
from itertools import pairwise

import pytest
from pytest import approx

from processes import PATIENCE, PROGRAM, failure, run, succeed
from tables import read_poses, write_track

HEADER = "time,camera,transition,reason,event,source,framing,subject,other\n"


def rows_of(text):
    assert text.startswith(HEADER)
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def studio(server, client):
    """A server whose director `programme` chooses between `on_a` and `on_b`, and prefers `on_a`."""
    for name, x in [("a", 0), ("b", 80)]:
        client.ok(setTarget={"name": name, "mover": "steer", "params": {"position": [x, 0, 0]}})
        client.set_camera(f"on_{name}", "follow", target=name, offset=[0, 5, 10], delay=0)
    sources = [{"camera": "on_a", "weight": 2}, "on_b"]
    client.set_camera("programme", "director", sources=sources, own_shots=False, min_shot=0.5)
    return server


def test_watch_prints_each_take_and_event_as_it_comes(studio, client, spawn):
    watch = spawn("watch", "programme", "--cuts", "--server", studio.address)
    watch.stdout.wait_for(",programme,cut,opening,,on_a,,a,\n")
    succeed(studio, "ctl", "take", "programme", "on_b")
    watch.stdout.wait_for(",programme,cut,take,,on_b,,b,\n")
    succeed(studio, "ctl", "take", "programme", "on_a", "--blend", 0.2)
    watch.stdout.wait_for(",programme,blend,take,,on_a,,a,\n")
    succeed(studio, "ctl", "take", "programme")
    sent = succeed(studio, "ctl", "event", "=1+1", "b", "--priority", 50)
    watch.stdout.wait_for(r",event,'=1\+1,on_b,,b,\n")

    assert (sent.stdout, sent.stderr) == ("", "")
    times = [float(row["time"]) for row in rows_of(watch.stdout.text)]
    assert times == sorted(set(times))
    # A watcher who joins later is told when the running shot began.
    succeed(studio, "ctl", "take", "programme", "on_a")
    client.ok(subscribe={"cameras": ["programme"]})
    since = client.pose(lambda pose: pose["direction"]["reason"] == "TAKE")["direction"]["since"]
    (row,) = rows_of(succeed(studio, "watch", "programme", "--cuts", "--count", 5).stdout)
    assert (float(row["time"]), row["reason"]) == (approx(since, abs=1e-6), "take")


def test_a_refused_take_or_event_names_its_cause(studio):
    def refusal(*arguments):
        return failure(studio, "ctl", *arguments)

    assert "no director 'program'; did you mean 'programme'" in refusal("take", "program", "on_a")
    assert "'on_a' is not a director: its rig is follow" in refusal("take", "on_a", "on_b")
    assert "no camera 'on_c'" in refusal("take", "programme", "on_c")
    assert "take_blend" in refusal("take", "programme", "on_a", "--blend=-1")
    assert "priority" in refusal("event", "goal", "--priority=-1")
    assert "time" in refusal("event", "goal", "--source-time", "1e12")
    assert run("ctl", "event", "goal", "--position", "1,2").returncode == 2
    warned = succeed(studio, "ctl", "event", "goal", "a", "B").stderr
    assert warned == "warning: in room 'main', there is no target 'B'; did you mean 'b'?\n"


def test_an_event_whose_kind_was_forgotten_is_warned_of(studio):
    assert "the kind 'a' is a target's name" in succeed(studio, "ctl", "event", "a", "b").stderr


def test_an_event_from_before_the_history_is_warned_of(server, client):
    client.ok(targets={"time": 1000, "updates": [{"name": "hero", "position": [0, 0, 0]}]})
    client.set_camera("tv", "follow", target="hero")
    client.ok(subscribe={"cameras": ["tv"]})
    client.pose(lambda pose: "sourceTime" in pose)

    def said_of(time):
        return succeed(server, "ctl", "event", "goal", "--source-time", time).stderr

    assert (said_of(990), said_of(1100)) == ("", "")
    age = re.search(r"is (\d+) s old, and the room's history is only 60 s", said_of("11m40s"))
    assert int(age[1]) == approx(300, abs=PATIENCE)


def test_take_and_event_have_their_own_examples():
    take, event = (run("ctl", verb, "--help").stdout for verb in ("take", "event"))
    assert "--blend 1.5" in take and "ctl event" not in take
    assert "--impulse 3 --priority 0" in event and "ctl take" not in event


def test_the_list_shows_what_is_on_air_and_what_is_missing(studio, client):
    succeed(studio, "ctl", "set", "programme", 'sources=["on_a", "on_c"]')
    succeed(studio, "ctl", "take", "programme", "on_b")
    for name, target in [("hat", "a"), ("cap", "ghost")]:
        succeed(studio, "ctl", "obstacle", name, "shape=sphere", "radius=0.1", f"target={target}")
    client.ok(subscribe={"cameras": ["programme"]})
    client.pose(lambda pose: pose["direction"]["reason"] == "TAKE")

    listing = succeed(studio, "ctl", "list").stdout

    assert re.search(r"^programme +on_b +b +take +on_a, on_c \(not listed\)$", listing, re.M)
    assert re.search(r"^cap .* ghost \(no such target\) +radius", listing, re.M)
    assert re.search(r"^hat .* a +radius", listing, re.M)


def test_an_impulse_is_felt_near_its_position_in_the_frame_given(server, client):
    for name, z in [("far", 3000), ("near", -3000)]:
        client.set_camera(name, "fly", position=[0, 0, z], delay=0)
    client.ok(subscribe={"cameras": ["far", "near"]})
    far, near = client.frame()["poses"]

    place = ["--position", "-1,0,3000", "--frame", "unity"]
    succeed(server, "ctl", "event", *place, "blast", "--impulse", 1)

    shaken = client.frame(lambda frame: frame["poses"][1]["orientation"] != near["orientation"])
    assert shaken["poses"][0]["orientation"] == approx(far["orientation"], abs=1e-5)


@pytest.fixture
def duel(tmp_path):
    """Two far apart for 14 s from time 100, with an event for each and names that are formulas."""
    paths = {"=a": lambda t: (t, 0, 0), '@b, "c"': lambda t: (200 - t, 0, 0)}
    tracks = write_track(tmp_path / "duel.csv", 14, rate=10, start=100, **paths)
    events = tmp_path / "events.csv"
    events.write_text('time,kind,subject\n104,-jump,=a\n111,+fall,"@b, ""c"""\n')
    return [tracks, "--events", events, "--rig", "director", "--set", "foresight=5"]


def test_a_baked_cut_table_agrees_with_the_pose_table_and_keeps_names_as_text(duel, tmp_path):
    cuts = tmp_path / "cuts.csv"
    poses = read_poses(run("bake", *duel, "--out", "-", "--cuts", cuts).stdout)
    rows = rows_of(cuts.read_text())

    changes = [after["time"] for before, after in pairwise(poses) if after["cut"] != before["cut"]]
    assert [float(row["time"]) for row in rows if row["transition"] == "cut"] == [100, *changes]
    assert {row["subject"] for row in rows} == {"'=a", '\'@b, "c"'}
    assert "'+fall" in {row["event"] for row in rows if row["reason"] == "event"}
    # A director's shots keep their exact times at any frame rate.
    slow = run("bake", *duel, "--fps", 7, "--out", tmp_path / "slow.glb", "--cuts", "-")
    assert slow.stdout == cuts.read_text()


def test_any_camera_has_an_opening_and_a_jump_at_a_teleport(tmp_path):
    hop = tmp_path / "hop.csv"
    hop.write_text("time,x,y,z,teleport\n7,0,0,0,0\n8,0,0,0,0\n9,50,0,0,1\n10,50,0,0,0\n")
    baked = run("bake", hop, "--rig", "follow", "--out", tmp_path / "out.csv", "--cuts", "-")
    rows = "7.000000,camera,cut,opening,,,,,\n9.000000,camera,cut,jump,,,,,\n"
    assert baked.stdout == HEADER + rows


@pytest.mark.parametrize(
    ("out", "cuts", "cause"),
    [
        ("-", "-", "must not be the same as --out"),
        ("new.csv", "./new.csv", "must not be the same as --out"),
        ("-", "line.csv", "is also an input"),
        ("-", "cuts.json", "end in .csv"),
    ],
)
def test_a_cut_table_replaces_nothing_else(track, out, cuts, cause):
    result = run("bake", track, "--rig", "follow", "--out", out, "--cuts", cuts, cwd=track.parent)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.count("--cuts") and cause in result.stderr


def test_a_bake_that_cannot_write_its_cuts_writes_nothing(track):
    out = track.parent / "out.csv"
    result = run("bake", track, "--rig", "follow", "--out", out, "--cuts", out / "cuts.csv")
    assert result.returncode == 1
    assert list(track.parent.iterdir()) == [track]


def test_a_bake_whose_reader_leaves_fails_and_leaves_no_draft(track):
    command = [PROGRAM, "bake", track, "--rig", "follow", "--duration", "600", "--out", "-"]
    command += ["--cuts", track.parent / "cuts.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as bake:
        bake.stdout.close()
        assert bake.wait(PATIENCE) == 1
    assert list(track.parent.iterdir()) == [track]
