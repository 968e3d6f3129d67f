"""`ctl replay`, `playback`, `timeline` and `record`, and replay in `watch` and `ctl list`."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from pytest import approx

from processes import failure, run, succeed
from replay_scenarios import LOG_EVENTS, TICK, check_short_replay, set_up_live
from tables import read_poses


def ctl(server, *words):
    return succeed(server, "ctl", *words).stdout


def playback(server, *words):
    return json.loads(ctl(server, "playback", "--json", *words))


def frozen_time(client):
    client.catch_up()
    return client.pose(lambda pose: pose["rate"] == 0)["time"]


def test_replay_moves_a_camera_and_the_listings_say_so(server, client, spawn):
    live = set_up_live(client)
    assert ctl(server, "list").splitlines()[1] == "live, with up to 60 s to replay"
    watching = spawn("watch", "tv", "--playhead", "--server", server.address)
    watching.stdout.wait_for(r",0,1\.0+\n")

    ctl(server, "replay", "tv", "--time", f"0m{live['time'] - 1}s", "--speed", 0)
    at = frozen_time(client)
    assert at == approx(live["time"] - 1, abs=TICK)
    assert f"tracking, replay at {at:.2f} s, frozen" in ctl(server, "list")
    watching.stderr.wait_for(f"tv: replay at {at:.2f} s")

    ctl(server, "replay", "tv", "--source-time", live["sourceTime"] - 0.5, "--speed", 0)
    assert frozen_time(client) == approx(live["time"] - 0.5, abs=TICK)
    ctl(server, "replay", "tv", "--speed", -0.01)
    watching.stderr.wait_for(r"tv: replay at [\d.]+ s, speed -0\.01\n")
    client.catch_up()
    (row,) = read_poses(succeed(server, "watch", "tv", "--playhead", "--count", 1).stdout)
    assert (row["replay"], row["rate"]) == (1, -0.01)
    cuts = succeed(server, "watch", "tv", "--cuts", "--playhead", "--count", 3).stdout.splitlines()
    assert [line.split(",")[-2:] for line in cuts] == [["replay", "rate"], ["1", "-0.010000"]]

    ctl(server, "replay", "tv", "--live")
    watching.stderr.wait_for("tv: live at")
    client.catch_up()
    assert "replay at" not in ctl(server, "list")

    short = ("--back", 1, "--speed", 0.5, "--duration", "0.1s")
    check_short_replay(client, lambda: ctl(server, "replay", "tv", *short))


def test_replay_finds_an_event_on_the_timeline(server, client):
    set_up_live(client)
    timeline = json.loads(ctl(server, "timeline", "--json"))
    (goal,) = timeline["events"]
    row = rf"\n{goal['time']:.3f} +[\d.]+ s +event +goal: hero, flag\n"
    assert re.search(row, ctl(server, "timeline", "tv"))
    assert "no cuts or events" in ctl(server, "timeline", "--from", goal["time"] + 0.01)

    ctl(server, "replay", "tv", "--event", "goal", "--back", 0.75, "--speed", 0)
    assert frozen_time(client) == approx(goal["time"] - 0.75, abs=TICK)
    ctl(server, "replay", "tv", "--event", "goal", "--back", 50, "--speed", 0)
    assert frozen_time(client) == approx(timeline["start"], abs=2 * TICK)

    assert "did you mean 'goal'?" in failure(server, "ctl", "replay", "tv", "--event", "gaol")
    assert "in room 'main'" in failure(server, "ctl", "replay", "tw", "--back", 1)
    assert "in room 'main'" in failure(server, "ctl", "timeline", "tw")
    assert "live" in failure(server, "ctl", "playback", "--time", "12:03")


def test_playback_seeks_steps_and_plays(playing):
    state = playback(playing)
    span = f"{state['start']:.3f} to {state['end']:.3f} s"
    assert ctl(playing, "playback", "--time", 2) == f"log paused at 2.000 s of {span}, speed 1\n"
    assert playback(playing, "--step", -3)["time"] == approx(2 - 3 * TICK)
    assert playback(playing, "--time", "End")["time"] == state["end"]

    assert "a baked log lacks" in failure(playing, "ctl", "playback", "--time", "12:03")
    assert f"it runs from {span}" in failure(playing, "ctl", "playback", "--time", "12m3s")

    line = ctl(playing, "playback", "--time", "start", "--play", "--speed", 0.25, "--loop")
    assert re.fullmatch(r"log playing at .* speed 0\.25, looping\n", line)
    paused = playback(playing, "--pause", "--no-loop")
    assert (paused["paused"], paused["loop"], paused["speed"]) == (True, False, 0.25)


def test_the_listings_show_a_log(playing):
    state = ctl(playing, "playback", "--time", 2)
    listing = ctl(playing, "list")
    assert state in listing
    assert re.search(r"\ntv +follow +tracking, recorded ", listing)
    assert succeed(playing, "watch", "tv", "--count", 1).stderr == state

    heading, _, columns, cut, *events = ctl(playing, "timeline", "programme").splitlines()
    assert re.fullmatch(r"log from [\d.]+ to [\d.]+ s", heading)
    assert columns.split() == ["TIME", "WHAT", "DETAILS"]
    assert re.fullmatch(r"[\d.]+ +cut +to tv, on hero \(opening\)", cut)
    assert [line.split()[2] for line in events] == [f"n{n}:" for n in range(LOG_EVENTS)]


def test_a_recorded_log_goes_by_the_time_of_day(playing_recorded):
    timeline = json.loads(ctl(playing_recorded, "timeline", "--json"))
    (goal,) = timeline["events"]
    clock = datetime.fromtimestamp(timeline["unixTime"] + goal["time"], UTC)
    sought = playback(playing_recorded, "--time", clock.strftime("%H:%M:%S.%fZ"))
    assert sought["time"] == approx(goal["time"], abs=TICK)
    row = rf"\n{goal['time']:.3f} +\d{{4}}-\S+ +event +goal"
    assert re.search(row, ctl(playing_recorded, "timeline"))
    assert re.search(row, ctl(playing_recorded, "timeline", "--from", f"{clock:%H:%M:%SZ}"))
    after = f"{clock + timedelta(seconds=1):%H:%M:%SZ}"
    assert "goal" not in ctl(playing_recorded, "timeline", "--from", after)


def test_watch_follows_a_guest_through_a_replay(playing, spawn):
    ctl(playing, "playback", "--time", 4)
    ctl(playing, "set", "mine", "--rig", "orbit", "target=hero", "delay=0")
    watching = spawn("watch", "mine", "--server", playing.address)
    watching.stdout.wait_for(",mine,")

    ctl(playing, "replay", "mine", "--back", 2, "--speed", 0)
    watching.stderr.wait_for("mine: replay at 2.00 s, frozen")
    assert re.search(r"\nmine +orbit +tracking, replay at 2.00 s, frozen ", ctl(playing, "list"))
    ctl(playing, "replay", "mine", "--live")
    watching.stderr.wait_for("mine: replay over at 4.00 s")


def test_record_starts_stops_and_saves(serve, connect, tmp_path):
    server = serve("--record", tmp_path, "--record-on-request")
    connect(server).hello().film("tv").ticks(3)

    assert ctl(server, "record") == "not recording\n"
    name = ctl(server, "record", "start").removeprefix("recording to ").strip()
    assert json.loads(ctl(server, "record", "--json"))["file"] == name
    saved = ctl(server, "record", "Save", "--seconds", "10s").removeprefix("saved ").strip()
    assert ctl(server, "record", "stop") == f"finished {name}\n"

    assert sorted(path.name for path in tmp_path.iterdir()) == sorted([name, saved])
    assert run("replay", "verify", tmp_path / saved).returncode == 0


def test_record_says_what_the_server_lacks(server):
    assert "--record DIR" in failure(server, "ctl", "record", "start")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("replay tv", "--back 5"),
        ("replay tv --back soon", "must be seconds"),
        ("replay tv --back 1 --time 2", "excludes"),
        ("replay tv --live --speed 2", "excludes"),
        ("replay tv --back 1 --clock game", "--source-time"),
        ("playback --play --pause", "excludes"),
        ("playback --play --step 1", "excludes"),
        ("playback --step 1.5", "--step"),
        ("record begin", "status, start, stop or save"),
        ("record start --seconds 5", "record save"),
    ],
)
def test_wrong_usage_names_its_cause(server, words, cause):
    result = run("ctl", *words.split(), "--server", server.address)

    assert result.returncode == 2
    assert cause in result.stderr


def test_list_says_that_a_log_may_have_cameras_at_another_time(serve, connect, spawn, tmp_path):
    server = serve("--record", tmp_path)
    client = connect(server).hello()
    ctl(server, "record")  # It is answered in a tick, so one comes before the camera.
    client.film("tv").ticks(3)
    log = tmp_path / ctl(server, "record", "stop").removeprefix("finished ").strip()

    player = spawn("replay", "play", log, "--paused", "--port", 0)
    address = player.stdout.wait_for(r"http://(\S+)/")[1]
    player.stderr.wait_for("its cameras, at one time or another: tv")
    assert "no cameras at this time in the log" in run("ctl", "list", "--server", address).stdout
