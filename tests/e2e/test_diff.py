"""`camrig replay diff`, and `camrig report` on a log."""

import json
import math
import signal
import time

import pytest

from damage import recovered_with_gap
from processes import run
from tables import write_track

SPEED = 4
FOLLOW = ["--rig", "follow", "--tick-rate", 20, "--set", "offset=[0,2,6]"]


def camrig(*arguments):
    result = run(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def diff(*arguments):
    return json.loads(camrig("replay", "diff", *arguments, "--json"))


@pytest.fixture
def take(tmp_path):
    """take(NAME, KEY=VALUE...) bakes a camera that follows a steady target."""
    track = write_track(tmp_path / "line.csv", 12, 10, car=lambda t: (SPEED * t, 0, 0))

    def bake(name, *changes):
        camrig("bake", track, *FOLLOW, *(f"--set={one}" for one in changes), "-o", tmp_path / name)
        return tmp_path / name

    return bake


def write_circle(path, rate, start=0):
    """A radius of 5 m at 2 rad/s, as a spreadsheet would save it."""
    rows = ["Take 3", "Time;QW;QX;QY;QZ;X;Y;Z"]
    for now in (row / rate for row in range(3 * rate + 1)):
        numbers = [start + now, 1, 0, 0, 0, 5 * math.cos(2 * now), 0, 5 * math.sin(2 * now)]
        rows.append(";".join(f"{number:.9f}".replace(".", ",") for number in numbers))
    path.write_text("\r\n".join(rows))
    return path


def test_a_logs_report_is_that_of_the_take_that_made_it(tmp_path):
    targets = {"a": lambda t: (3 * t, 0, math.sin(t)), "b": lambda t: (20, 0, t)}
    files = {
        "scene.toml": """
            [room]
            tick_rate = 20
            [cameras]
            tv = {rig = "chase", target = "a", foresight = 0.5}
            all = {rig = "group"}
            show = {rig = "director", foresight = 1, max_shot = 3}
        """,
        "events.csv": "time,kind,subject,other\n0.5,hit,a,\n4,hit,b,a\n7,hit,a,b\n",
        "level.obj": "v 9 0 2\nv 15 0 2\nv 15 9 2\nf 1 2 3\n",
    }
    arguments = [write_track(tmp_path / "t.csv", 8, 10, **targets)]
    for name, text in files.items():
        (tmp_path / name).write_text(text)
        arguments += ["--" + name.split(".")[0], tmp_path / name]
    camrig("bake", *arguments, "-o", tmp_path / "t.mcap")
    expected = json.loads(camrig("report", *arguments, "--json"))
    assert [camera["events"] for camera in expected["cameras"]] == [3, 3, 3]
    assert json.loads(camrig("report", tmp_path / "t.mcap", "--json")) == expected


def test_a_report_can_try_a_change_on_a_stretch(take, tmp_path):
    """A spring trails a steady target by speed times smoothing."""
    log = take("a.mcap", "smoothing=0.1")
    arguments = ["report", log, "--from", 8, "--to", 10, "--set", "smoothing=0.5"]
    report = json.loads(camrig(*arguments, "--json"))
    assert (report["start"], report["duration"]) == (8, 2)
    assert report["cameras"][0]["errorRms"] == pytest.approx(SPEED * 0.5, rel=0.01)
    assert run(*arguments, "--max-error", 1, "--out", tmp_path / "r.html").returncode == 1
    assert "times count from 8.000 s" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize("endings", [("mcap", "mcap"), ("mcap", "csv"), ("csv", "csv")])
def test_like_takes_are_the_same_and_unlike_ones_are_measured(take, endings):
    first, second = endings
    a = take(f"a.{first}", "smoothing=0.25")
    said = camrig("replay", "diff", a, take(f"b.{second}", "smoothing=0.25"), "--exit-code")
    assert "The same in both: camera" in said

    b = take(f"c.{second}", "smoothing=0.5", "lens.fov=50")
    (pair,) = diff(a, b, "--from", 8, "--to", 10)["cameras"]
    assert pair["apart"]["distanceMax"] == pytest.approx(SPEED * 0.25, rel=0.01)
    assert (pair["apart"]["from"], pair["apart"]["to"], pair["apart"]["fovMax"]) == (8, 10, 10)
    assert ("errorRms" in pair["b"]) == (second == "mcap")
    assert run("replay", "diff", a, b, "--exit-code").returncode == 1


def test_the_text_has_both_figures_and_the_change(take):
    a, b = take("a.mcap", "smoothing=0.5"), take("b.mcap", "smoothing=0.25")
    lines = camrig("replay", "diff", a, b, "--from", 8, "--to", 10).splitlines()
    assert "RMS error m 2.000 1.000 -1.000 (-50%)" in [" ".join(line.split()) for line in lines]


def test_cameras_are_compared_at_one_instant_whatever_their_delay(take, tmp_path):
    a, b = take("a.mcap", "smoothing=0"), tmp_path / "b.mcap"
    camrig("replay", "reshoot", a, "--set", "delay=1.03", "--from", 4, "-o", b)
    compared = diff(a, b)
    assert (compared["start"], compared["duration"]) == pytest.approx((4 - 1.03, 8))
    assert compared["cameras"][0]["apart"]["distanceRms"] < 1e-3


@pytest.mark.parametrize(("before", "after"), [(0, 2), (2, 0)])
def test_what_was_on_air_is_compared_whatever_the_lags(take, tmp_path, before, after):
    a, b, c = take("a.mcap", f"foresight={before}"), tmp_path / "b.mcap", tmp_path / "c.mcap"
    added = ["--camera=late", "--rig=orbit", "--set=delay=0", "--set=foresight=3"]
    camrig("replay", "reshoot", a, *added, "-o", b)
    stretch = ["--from", 7, "--to", 8.5]
    change = ["--camera", "camera", "--set", f"foresight={after}"]
    camrig("replay", "reshoot", b, *change, *stretch, "-o", c)
    compared = diff(b, c, *stretch)
    changed, late = compared["cameras"]
    assert (changed["from"], changed["to"]) == pytest.approx((7 - before, 8.5 - before))
    assert (late["from"], late["to"]) == pytest.approx((7 - 3, 8.5 - 3))
    assert (compared["onlyA"], changed["tooShort"]) == ([], False)
    said = camrig("replay", "diff", b, c, "--from", 7, "--to", 7.2)
    assert "0.200 s is too short to judge by" in said


@pytest.mark.parametrize("ending", ["csv", "tum"])
def test_a_log_is_the_same_as_its_export_between_ticks(tmp_path, ending):
    """The target's leap makes a cut, which a TUM file cannot mark. Nor can it name its camera."""
    track = write_track(tmp_path / "t.csv", 6, 10, car=lambda t: (900 * (t > 3), 0, math.sin(t)))
    log, late, table = tmp_path / "a.mcap", tmp_path / "late.mcap", tmp_path / f"late.{ending}"
    camrig("bake", track, *FOLLOW, "-o", log)
    camera = ["--camera", "tv"]
    camrig("replay", "reshoot", log, *camera, "--rig=chase", "--set=delay=0.13", "-o", late)
    camrig("replay", "reshoot", late, *camera, "--fps", 24, "-o", table)
    (pair,) = diff(late, table, *camera)["cameras"]
    assert (pair["same"], pair["b"]["cuts"]) == (True, 1)
    assert pair["a"]["jerkRms"] == pytest.approx(pair["b"]["jerkRms"], rel=1e-3)


def test_a_gap_is_named_and_is_no_motion(take, tmp_path):
    whole = take("a.mcap", "smoothing=0")
    holed = recovered_with_gap(whole, tmp_path)
    report = json.loads(camrig("report", holed, "--json"))
    (gap,) = report["leftOut"]
    assert (gap["kind"], report["cameras"][0]["cuts"]) == ("gap", 0)
    assert report["cameras"][0]["accelerationRms"] == pytest.approx(0, abs=1e-3)
    words = f"a gap from {gap['from']:.3f} to {gap['to']:.3f} s"
    assert words in camrig("report", holed)
    said = camrig("replay", "diff", whole, holed)
    assert f"B has {words}" in said
    assert "The same in both: camera" in said
    assert run("replay", "diff", whole, holed, "--exit-code").returncode == 1


def test_a_stall_is_named_and_is_no_motion(serve, connect, tmp_path):
    (scene := tmp_path / "run.toml").write_text("""
        [targets]
        hero = {mover = "path", points = [[0, 0, 0], [1000, 0, 0]], speed = 10}
        [cameras]
        tv = {rig = "follow", target = "hero", smoothing = 0}
    """)
    server = serve(scene, "--record", tmp_path)
    client = connect(server).hello()
    client.ok(subscribe={"cameras": ["tv"]})
    before = client.pose(lambda pose: pose["time"] > 0.3)["time"]
    server.send_signal(signal.SIGSTOP)
    time.sleep(1.5)
    server.send_signal(signal.SIGCONT)
    client.pose(lambda pose: pose["time"] > before + 2)
    server.stop()
    report = json.loads(camrig("report", *tmp_path.glob("*.mcap"), "--from", 0.2, "--json"))
    assert {hole["kind"] for hole in report["leftOut"]} == {"stall"}
    assert report["cameras"][0]["accelerationRms"] == pytest.approx(0, abs=1e-3)


def test_a_table_is_measured_at_its_own_rate_and_can_be_shifted(tmp_path):
    a, b = write_circle(tmp_path / "a.csv", 50), write_circle(tmp_path / "b.csv", 100, start=500)
    apart = run("replay", "diff", a, b)
    assert apart.returncode == 1
    assert "--shift -500 makes them start together" in apart.stderr
    (pair,) = diff(a, b, "--shift", -500)["cameras"]
    assert pair["same"]
    for side in "ab":
        assert pair[side]["accelerationRms"] == pytest.approx(5 * 2**2, rel=1e-3)
        assert pair[side]["jerkRms"] == pytest.approx(5 * 2**3, rel=1e-3)


def test_a_camera_in_only_one_take_is_a_difference(take, tmp_path):
    a, b = take("a.mcap"), tmp_path / "b.mcap"
    camrig("replay", "reshoot", a, "--camera", "sky", "--rig", "orbit", "-o", b)
    compared = diff(a, b)
    assert (compared["same"], compared["onlyA"], compared["onlyB"]) == (False, [], ["sky"])
    assert compared["cameras"][0]["same"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("0,0,0,0,0,0,0,1\n0,5,0,0,0,0,0,1", "two poses at 0.000000 s"),
        ("0,0,0,0,0,0,0,0", "bad.csv:2: qx, qy, qz and qw must be a unit quaternion"),
        ("0,0,0,0,0,0,0,1\n1,,0,0,0,0,0,1", "bad.csv:3: x has no value"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, rows, cause):
    (bad := tmp_path / "bad.csv").write_text(f"time,x,y,z,qx,qy,qz,qw\n{rows}\n")
    result = run("replay", "diff", bad, bad)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("report a.mcap --tick-rate 30", "is for track tables"),
        ("report a.csv --rig chase --from 3", "are for a log"),
        ("bake a.mcap --rig chase -o -", "camrig replay reshoot"),
        ("replay diff a.mcap b.glb", "a log (.mcap) or a pose table"),
    ],
)
def test_wrong_usage_says_what_is_meant_for_what(words, cause):
    result = run(*words.split())
    assert result.returncode == 2
    assert cause in result.stderr
