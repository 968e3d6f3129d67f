"""`camrig bake`, from files on disk to a pose table."""

import csv
import math
import os
import pty
import signal
import subprocess
import time

import pytest

from processes import PATIENCE, PROGRAM, run
from tables import read_poses, write_track

RIGID = ["--rig", "follow", "--set", "smoothing=0", "--set", "offset=[0,5,10]"]
RACE_CAR = [
    "--time-unit",
    "ms",
    "--columns",
    "time=Timestamp,x=Motion_WorldPositionX,y=Motion_WorldPositionY,z=Motion_WorldPositionZ",
]


@pytest.fixture
def line(tmp_path):
    """One target that goes along +X at 10 m/s for 4 s, from time 100."""
    return write_track(tmp_path / "line.csv", 4, start=100, car=lambda t: (10 * t, 0, 0))


def bake(*arguments, **options):
    result = run("bake", *arguments, "--out", "-", **options)
    assert result.returncode == 0, result.stderr
    return read_poses(result.stdout)


def position(pose):
    return (pose["x"], pose["y"], pose["z"])


def test_a_smoothed_camera_trails_a_steady_target_by_its_smoothing(line, tmp_path):
    out = tmp_path / "poses.CSV"
    result = run("bake", "--rig", "follow", "--set", "offset=[0,5,10]", line, "--out", out)
    assert (result.returncode, result.stdout) == (0, "")
    summary = "121 samples of 1 target over 4 s, 40 m wide by 0 m deep by 0 m high"
    assert result.stderr == f"{line}: {summary}\n{out}: 241 poses\n"
    assert out.read_text().startswith("time,camera,x,y,z,qx,qy,qz,qw,fov,cut\n")
    poses = read_poses(out.read_text())
    assert [pose["time"] for pose in poses] == pytest.approx(
        [100 + frame / 60 for frame in range(241)], abs=1e-6
    )
    assert {pose["camera"] for pose in poses} == {"camera"}
    assert position(poses[-1]) == pytest.approx((40 - 10 * 0.3, 5, 10), abs=1e-4)


def test_the_frame_governs_the_table_the_parameters_and_the_output():
    table = "time,x,y,z,yaw\n0,0,0,0,45\n1,0,0,0,45\n"
    chase = ["--rig", "chase", "--set", "distance=10", "--set", "height=10"]
    poses = bake("-", "--frame", "unity", *chase, stdin=table)
    behind = -10 * math.sqrt(0.5)
    assert position(poses[-1]) == pytest.approx((behind, 10, behind), abs=1e-6)


def test_a_scene_keeps_its_own_frame_and_rows_go_by_time_then_camera(line, tmp_path):
    scene = tmp_path / "scene.toml"
    camera = "rig = 'follow'\ntarget = 'car'\nsmoothing = 0\noffset = [0, 0, 300]\n"
    scene.write_text(f"[room]\nframe = 'unreal'\n[cameras.b]\n{camera}[cameras.a]\n{camera}")
    poses = bake(line, "--scene", scene, "--fps", 59.94, "--tick-rate", 30)
    assert [pose["camera"] for pose in poses] == ["a", "b"] * 240
    for row, pose in enumerate(poses):
        assert position(pose) == pytest.approx((10 * (row // 2) / 59.94, 3, 0), abs=1e-6)


def test_every_table_option_reaches_the_reader():
    table = "n;a;b;c;turn\n0;1;2;3;0\n10;-9;-9;-9;0\n20;1;2;3;0\n"
    options = ["--columns", "time=n,x=2", "--columns", "y=b,z=c,yaw=turn", "--rate", 20]
    options += ["--scale", "2,3,4", "--missing", -9, "--forward", "-x", "--up", "y"]
    chase = ["--rig", "chase", "--set", "distance=10", "--set", "height=1"]
    poses = bake("-", *options, *chase, stdin=table)
    assert poses[-1]["time"] == 1
    assert {position(pose) for pose in poses} == {(12, 7, 12)}


def test_a_frame_rate_may_be_a_ratio(line):
    poses = bake(line, *RIGID, "--fps", "30000/1001")
    assert poses[90]["time"] == pytest.approx(100 + 90 * 1001 / 30000, abs=1e-6)


def test_tables_that_start_on_either_side_of_midnight_share_a_clock(tmp_path):
    for name, text in {
        "track": "time,x,y,z\n23:59:59,0,0,0\n00:00:00,0,0,0\n00:00:01,0,0,0\n",
        "inputs": "time,camera,yaw\n00:00:00,camera,0\n00:00:00.5,camera,90\n",
        "events": "time,kind\n00:00:00.5,goal\n",
    }.items():
        (tmp_path / name).write_text(text)
    poses = bake("track", "--rig=orbit", "--inputs=inputs", "--events=events", cwd=tmp_path)
    assert (poses[0]["time"], poses[-1]["time"]) == (86399, 86401)
    assert position(poses[59]) == position(poses[0]) != position(poses[-1])


def test_a_scene_with_a_mover_needs_no_tracks(tmp_path):
    scene = tmp_path / "scene.toml"
    scene.write_text(
        "[targets.hero]\nmover = 'path'\npoints = [[0, 0, 0], [100, 0, 0]]\nspeed = 2\n"
        "[cameras.tv]\nrig = 'follow'\ntarget = 'hero'\nsmoothing = 0\noffset = [0, 5, 10]\n"
    )
    poses = bake("--scene", scene, "--duration", 3)
    assert len(poses) == 181
    for pose in poses:
        assert position(pose) == pytest.approx((2 * pose["time"], 5, 10), abs=1e-5)


def test_an_input_table_turns_a_camera_round_a_fixed_target(tmp_path):
    scene = tmp_path / "scene.toml"
    scene.write_text(
        "[targets.statue]\nposition = [1, 0, 0]\n[cameras.tv]\nrig = 'orbit'\ntarget = 'statue'\n"
        "smoothing = 0\ndistance = 10\nelevation = 0\n"
    )
    poses = bake("--scene", scene, "--inputs", "-", stdin="time,camera,yaw\n0,tv,0\n90,tv,450\n")
    assert len(poses) == 90 * 60 + 1
    for pose in poses:
        yaw = math.radians(5 * pose["time"])
        expected = (1 + 10 * math.sin(yaw), 0, 10 * math.cos(yaw))
        assert position(pose) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("table", "arguments", "cause"),
    [
        ("time,x,y,z\n0,0,0,0\n1,oops,0,0\n", [], "bad.csv:3: x must be"),
        ("time,x,y,z\n1700000000000,0,0,0\n", [], "--time-unit ms"),
        ("time,x,y,z\n0,0,0,0\n", ["--set", "smothing=1"], "did you mean 'smoothing'?"),
        ("time,id,x,y,z\n0,a,0,0,0\n0,b,0,0,0\n", [], "--set target="),
        ("time,id,x,y,z\n0,a,0,0,0\n9,b,0,0,0\n", ["--set=target=b", "--duration=1"], "no pose"),
    ],
)
def test_a_failed_bake_names_the_cause_and_leaves_the_output_alone(
    tmp_path, table, arguments, cause
):
    (tmp_path / "bad.csv").write_text(table)
    (tmp_path / "out.csv").write_text("precious")
    result = run("bake", "bad.csv", *RIGID, *arguments, "--out", "out.csv", cwd=tmp_path)
    assert result.returncode == 1
    assert cause in result.stderr
    assert (tmp_path / "out.csv").read_text() == "precious"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.csv", "out.csv"]


def test_an_interrupted_bake_leaves_nothing_behind(line, tmp_path, spawn):
    slow = ["--duration", 170000, "--tick-rate", 1000, "--fps", 1]
    process = spawn("bake", line, *RIGID, *slow, "--out", tmp_path / "out.csv")
    deadline = time.monotonic() + PATIENCE
    while len(list(tmp_path.iterdir())) == 1 and time.monotonic() < deadline:
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 1
    assert list(tmp_path.iterdir()) == [tmp_path / "line.csv"]


def test_an_output_is_replaced_through_its_link_and_keeps_its_permissions(line, tmp_path):
    real = tmp_path / "real.csv"
    real.write_text("old")
    real.chmod(0o640)
    (tmp_path / "link.csv").symlink_to(real)
    assert run("bake", line, *RIGID, "--out", tmp_path / "link.csv").returncode == 0
    assert len(read_poses(real.read_text())) == 241
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("line.csv --rig chase --out ./line.csv", "also an input"),
        ("line.csv --rig chase --out out.fbx", ".csv"),
        ("line.csv --out -", "--rig RIG or --scene"),
        ("--rig chase --out -", "TRACKS"),
        ("- --scene - --out -", "standard input"),
        ("line.csv --rig chase --out - --fps nan", "--fps"),
        ("line.csv --rig chase --out - --tick-rate 0", "--tick-rate"),
        ("line.csv --rig chase --out - --time-unit h", "--time-unit"),
        ("line.csv --rig chase --out - --time-unit ms --rate 20", "excludes"),
        ("line.csv --rig chase --out - --columns tiem=t", "'tiem=t'"),
        ("line.csv --rig chase --out - --scale 1,2", "--scale"),
        ("line.csv --rig chase --out - --frame maya", "z_up"),
    ],
)
def test_wrong_usage_exits_with_2(line, arguments, cause):
    result = run("bake", *arguments.split(), cwd=line.parent)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_terminal_gets_a_progress_bar(line, tmp_path, cleanup):
    screen, terminal = pty.openpty()
    cleanup.callback(os.close, screen)
    cleanup.callback(os.close, terminal)
    command = [PROGRAM, "bake", line, *RIGID, "--fps", "1", "--out", tmp_path / "out.csv"]
    subprocess.run(command, stderr=terminal, timeout=PATIENCE, check=True)
    shown = b""
    while b"5 poses" not in shown:
        shown += os.read(screen, 4096)
    assert b"] 100%" in shown


def test_a_chase_camera_stays_with_the_race_car(real_data):
    path = real_data("tracks/race_car.csv")
    with path.open() as file:
        rows = list(csv.DictReader(file))
    stamps = [int(row["Timestamp"]) / 1000 for row in rows]
    poses = bake(path, *RACE_CAR, "--rig", "chase")
    assert poses[0]["time"] == pytest.approx(min(stamps), abs=1e-6)
    assert len(poses) == math.floor((max(stamps) - min(stamps)) * 60) + 1
    assert all(math.isfinite(value) for pose in poses for value in position(pose))
    # On a clean stretch it is no further off than 0.3 s at 100 m/s, and an arm of 15 m.
    for row, stamp in list(zip(rows, stamps, strict=True))[500:950]:
        car = [float(row[f"Motion_WorldPosition{axis}"]) for axis in "XYZ"]
        assert math.dist(position(poses[round((stamp - min(stamps)) * 60)]), car) < 45


@pytest.mark.parametrize(
    ("name", "options", "targets"),
    [
        ("car_soccer.csv", "--frame unreal --missing -100 --set target=ball", 5),
        ("shooter_round.csv", "--frame source --set target=t10", 10),
        (
            "football_goal.csv",
            "--frame z_up --rate 20 --columns id=player --scale 1.05,0.68,1 --set target=12",
            21,
        ),
        ("football_goal.csv", "--frame z_up --rate 20 --set target=12", 21),
        ("drone.csv", "--frame z_up --forward x", 1),
        ("handheld.txt", "--frame z_up --forward z --up -y", 1),
        ("crowd.txt", "--frame z_up --rate 25 --set target=1", 75),
    ],
)
def test_real_tracks_bake_with_table_options_alone(real_data, name, options, targets):
    path = real_data(f"tracks/{name}")
    result = run("bake", path, *options.split(), "--rig", "chase", "--fps", 5, "--out", "-")
    assert result.returncode == 0, result.stderr
    assert f" of {targets} target" in result.stderr
    assert len({position(pose) for pose in read_poses(result.stdout)}) > 40
