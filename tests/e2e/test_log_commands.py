"""What the commands that read a log share: their input, their progress and their times."""

import json
import os
import re
import subprocess
from contextlib import suppress

import pytest

from processes import PATIENCE, PROGRAM, output, run
from tables import write_track

RATE = 20
NOON = 1_773_489_600  # 2026-03-14T12:00:00Z


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    folder = tmp_path_factory.mktemp("log")
    track = write_track(folder / "track.csv", 3, rate=20, hare=lambda t: (3 * t, 0, 0))
    output("bake", track, "--rig", "chase", "-o", folder / "log.mcap")
    return folder / "log.mcap"


def on_a_terminal(*arguments):
    screen, terminal = os.openpty()
    with subprocess.Popen([PROGRAM, *arguments], stdout=terminal, stderr=terminal):
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # That is how a terminal ends.
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    return shown.decode()


def test_progress_is_shown_on_a_terminal_alone_and_the_span_comes_before_it(log):
    shown = on_a_terminal("replay", "info", log)
    assert shown.index("runs from 0.000") < shown.index(" 50%") < shown.index("CAMERA")
    shown = on_a_terminal("replay", "verify", log)
    assert shown.index(" 50%") < shown.index(" \rRoom 'main' verified")
    assert run("replay", "info", log).stderr == run("replay", "verify", log).stderr == ""


@pytest.mark.parametrize("command", [["verify"], ["info", "--json"], ["dump"]])
def test_a_dash_is_standard_input(log, command):
    piped = subprocess.check_output(
        [PROGRAM, "replay", *command, "-"], input=log.read_bytes(), timeout=PATIENCE
    )
    # The order of a Protobuf map's keys differs from run to run.
    assert sorted(piped.decode()) == sorted(output("replay", *command, log))
    assert "standard input: " in run("replay", *command, "-", stdin="not a log").stderr


def bake_from(start, seconds, path):
    """A table's own time becomes its log's wall clock."""
    rows = [f"{start + n / RATE},hare,{n / RATE},0,0\n" for n in range(seconds * RATE + 1)]
    path.with_suffix(".csv").write_text("time,id,x,y,z\n" + "".join(rows))
    scene = path.with_suffix(".toml")
    scene.write_text(f'[room]\ntick_rate = {RATE}\n[cameras.tv]\nrig = "follow"\ntarget = "hare"\n')
    output("bake", path.with_suffix(".csv"), "--scene", scene, "-o", path)
    return path


@pytest.fixture(scope="module")
def clocked(tmp_path_factory):
    """12:03:10 to 12:03:14, and 12:10:00 to 12:10:02."""
    folder = tmp_path_factory.mktemp("clocked")
    return [
        bake_from(NOON + 190, 4, folder / "a.mcap"),
        bake_from(NOON + 600, 2, folder / "b.mcap"),
    ]


def infos(*arguments):
    return [
        json.loads(line) for line in output("replay", "info", "--json", *arguments).splitlines()
    ]


@pytest.mark.parametrize(
    ("start", "end", "span"),
    [
        ("12:03Z", "12:03Z", (0, 4)),
        ("12:03:11Z", "12:03:11Z", (1, 2 - 1 / RATE)),
        ("12:03:11Z", "13:03:11+01:00", (1, 2 - 1 / RATE)),
        ("2026-03-14T12:03:11Z", "2026-03-14T13:03:11.5+01:00", (1, 1.5)),
        ("start", "12:03:11.5Z", (0, 1.5)),
        ("End", "end", (4, 4)),
        ("-3", "-0.5s", (1, 3.5)),
        ("-1m", "2", (0, 2)),
    ],
)
def test_times_are_read_in_every_spelling(clocked, start, end, span):
    (summary,) = infos(clocked[0], "--from", start, "--to", end)
    assert (summary["from"], summary["to"]) == pytest.approx(span)


def test_the_hint_about_colons_comes_only_if_room_time_would_fit(clocked):
    fits, other = (
        run("replay", "info", clocked[0], "--from", time, env={"TZ": "UTC"}).stderr
        for time in ("00:02", "04:57")
    )
    assert "write room time as 00m02s" in fits
    assert "outside the log" in other
    assert "colon" not in other


def test_info_finds_which_of_several_logs_holds_a_time(clocked):
    def files(*stretch):
        return [summary["file"] for summary in infos(*clocked, *stretch)]

    assert files() == files("--from", "11:00Z", "--to", "13:00Z") == list(map(str, clocked))
    assert files("--from", "12:10Z", "--to", "12:10Z") == [str(clocked[1])]
    neither = run("replay", "info", *clocked, "--from", "12:05Z", "--to", "12:05Z")
    assert (neither.returncode, neither.stdout) == (1, "")
    assert "none of the 2 logs" in neither.stderr
    missing = run("replay", "info", "absent.mcap", clocked[0])
    assert missing.returncode == 1
    assert f"==> {clocked[0]} <==" in missing.stdout


def test_recover_says_where_another_recording_was_left_out(clocked, tmp_path):
    both = tmp_path / "both.mcap"
    both.write_bytes(clocked[1].read_bytes() + clocked[0].read_bytes())
    result = run("replay", "recover", both)
    assert result.returncode == 1
    run_left_out = rf"after byte (\d+): {4 * RATE + 1} ticks, from 0 to {4 * RATE}, of another"
    offset = int(re.search(run_left_out, result.stderr)[1])
    assert infos(tmp_path / "both-recovered.mcap") == infos(clocked[1])
    (tmp_path / "rest.mcap").write_bytes(both.read_bytes()[offset:])
    output("replay", "recover", tmp_path / "rest.mcap")
    assert infos(tmp_path / "rest-recovered.mcap") == infos(clocked[0])


def test_serve_points_a_log_to_replay_play(log):
    assert f"`camrig replay play {log}`" in run("serve", log, "--port", 0).stderr


def test_a_bake_that_runs_on_past_its_table_has_no_fault_for_that(tmp_path):
    track = write_track(tmp_path / "track.csv", 3, rate=RATE, hare=lambda t: (3 * t, 0, 0))
    with track.open("a") as table:
        table.write("".join(f"{n / RATE},fox,0,0,9\n" for n in range(2 * RATE)))
    cameras = [("now", "hare", 0), ("later", "hare", 2), ("left", "fox", 2)]
    (tmp_path / "scene.toml").write_text(
        "".join(
            f'[cameras.{name}]\nrig = "follow"\ntarget = "{target}"\nforesight = {foresight}\n'
            for name, target, foresight in cameras
        )
    )
    output("bake", track, "--scene", tmp_path / "scene.toml", "-o", tmp_path / "log.mcap")
    faults = infos(tmp_path / "log.mcap")[0]["faults"]["listed"]
    assert [(fault["name"], fault["kind"]) for fault in faults] == [("left", "target_lost")]
