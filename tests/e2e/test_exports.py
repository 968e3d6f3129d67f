"""`camrig bake` to glTF, .chan and TUM, each checked against the pose table of the same bake."""

import base64
import json
import math
import struct
import subprocess
from itertools import pairwise

import pytest

from processes import PATIENCE, run
from tables import read_poses
from web_scenarios import PACKAGE, SOURCES, node_environment

START = 1_700_000_000
JUMP_TIME = 2
AWKWARD_NAME = 'é "wide" \\ 1.5'
SCENE = f"""
[targets.statue]
position = [1, 2, 3]

[cameras.chase]
rig = "chase"
target = "car"
lens = {{ fov = 35, aspect = 2.39 }}

[cameras.late]
rig = "follow"
target = "walker"

[cameras.'{AWKWARD_NAME}']
rig = "follow"
target = "car"
foresight = 0.5
"""


def car_at(time):
    """Circles a turn and a half, and is moved 100 m at JUMP_TIME."""
    angle = 0.75 * math.pi * time
    return (5 * math.cos(angle) + (100 if time >= JUMP_TIME else 0), time, 5 * math.sin(angle))


@pytest.fixture
def take(tmp_path):
    """The arguments for 4 s of three cameras. The walker is there from 1 s to 3 s."""
    rows = ["time,id,x,y,z,teleport"]
    for tick in range(241):
        time = tick / 60
        x, y, z = car_at(time)
        rows.append(f"{START + time},car,{x},{y},{z},{int(time == JUMP_TIME)}")
        if 1 <= time <= 3:
            rows.append(f"{START + time},walker,{time},0,0,0")
    (tmp_path / "take.csv").write_text("\n".join(rows))
    (tmp_path / "scene.toml").write_text(SCENE, encoding="utf-8")
    return [tmp_path / "take.csv", "--scene", tmp_path / "scene.toml"]


@pytest.fixture
def export(tmp_path):
    """export(NAME, ARGUMENT...) bakes to a file, and returns it and the same bake's poses."""

    def bake(name, *arguments):
        written = run("bake", *arguments, "--out", tmp_path / name)
        assert (written.returncode, written.stdout) == (0, ""), written.stderr
        poses = read_poses(run("bake", *arguments, "--out", "-").stdout)
        assert poses
        return tmp_path / name, poses

    return bake


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    """play(PATH, TIMES) is every node's state in three.js, if the validator finds nothing."""
    script = tmp_path_factory.mktemp("gltf") / "play_gltf.cjs"
    # three.js is bundled, because older versions of Node cannot `require` its modules.
    flags = ["--bundle", "--platform=node", "--external:gltf-validator", f"--outfile={script}"]
    esbuild = PACKAGE / "node_modules" / ".bin" / "esbuild"
    subprocess.run([esbuild, SOURCES / "play_gltf.ts", *flags], env=node_environment(), check=True)

    def states_at(path, times):
        printed = subprocess.check_output(
            ["node", script, path],
            input=json.dumps(times).encode(),
            env=node_environment(),
            timeout=PATIENCE,
        )
        played = json.loads(printed)
        assert played["findings"] == []
        return played["states"]

    return states_at


def position(pose):
    return [pose[axis] for axis in ("x", "y", "z")]


def orientation(pose):
    return [pose[part] for part in ("qx", "qy", "qz", "qw")]


def gap_between(one, other):
    """For two quaternions of either sign. It is about half the angle between them, in radians."""
    return min(math.dist(one, other), math.dist(one, [-part for part in other]))


def product(a, b):
    (ax, ay, az, aw), (bx, by, bz, bw) = a, b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def turn_about(axis, degrees):
    half = math.radians(degrees) / 2
    return (*(math.sin(half) * (name == axis) for name in "xyz"), math.cos(half))


def read_numbers(path, separator):
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return [[float(cell) for cell in line.split(separator)] for line in lines]


def read_keys(path, name, channel):
    """The times and values of one node's translation or rotation in a .gltf file."""
    gltf = json.loads(path.read_bytes())
    buffer = base64.b64decode(gltf["buffers"][0]["uri"].partition(",")[2], validate=True)

    def elements(index):
        accessor = gltf["accessors"][index]
        view = gltf["bufferViews"][accessor["bufferView"]]
        layout = {"SCALAR": "<f", "VEC3": "<3f", "VEC4": "<4f"}[accessor["type"]]
        return list(struct.iter_unpack(layout, buffer[view["byteOffset"] :][: view["byteLength"]]))

    target = {"node": [node["name"] for node in gltf["nodes"]].index(name), "path": channel}
    [animation] = gltf["animations"]
    [index] = [each["sampler"] for each in animation["channels"] if each["target"] == target]
    sampler = animation["samplers"][index]
    return [time for (time,) in elements(sampler["input"])], elements(sampler["output"])


@pytest.mark.parametrize(("name", "fps"), [("a.gltf", 60), ("a.GLB", 59.94), ("a.glb", 23.976)])
def test_valid_gltf_plays_in_three_js_as_the_pose_table_reads(take, export, play, name, fps):
    path, poses = export(name, *take, "--fps", fps)
    times = [round((pose["time"] - START) * fps) / fps for pose in poses]
    for pose, nodes in zip(poses, play(path, times), strict=True):
        node = nodes[pose["camera"]]
        assert node["position"] == pytest.approx(position(pose), abs=2e-5)
        assert gap_between(node["orientation"], orientation(pose)) < 1e-6
        assert node["fov"] == pytest.approx(pose["fov"], abs=1e-5)
        assert node["aspect"] == pytest.approx(2.39 if pose["camera"] == "chase" else 16 / 9)
    assert {pose["camera"] for pose in poses} == {"chase", "late", AWKWARD_NAME}


def test_targets_are_drawn_where_they_were_and_wait_at_either_end(take, export, play):
    path, _ = export("a.glb", *take, "--fps", 20)
    times = [frame / 20 for frame in range(81)]
    for time, nodes in zip(times, play(path, times), strict=True):
        assert {name for name in nodes if nodes[name]["drawn"]} == {"car", "statue", "walker"}
        assert nodes["car"]["position"] == pytest.approx(car_at(time), abs=1e-4)
        assert nodes["walker"]["position"] == pytest.approx((min(max(time, 1), 3), 0, 0), abs=1e-4)
        assert nodes["statue"]["position"] == [1, 2, 3]
        if time == 2:
            assert gap_between(nodes["walker"]["orientation"], turn_about("y", -90)) < 1e-6


@pytest.mark.parametrize("fps", [60, 59.94, 24])
def test_no_playback_rate_shows_a_pose_from_within_a_cut_or_teleport(take, export, play, fps):
    path, poses = export("a.glb", *take, "--fps", fps)
    chase = [pose for pose in poses if pose["camera"] == "chase"]
    [(before, after)] = [(a, b) for a, b in pairwise(chase) if a["cut"] != b["cut"]]
    frame = chase.index(before)
    states = play(path, [(frame + step / 1000) / fps for step in range(1001)])
    for name in ("chase", "car"):
        shown = [nodes[name]["position"] for nodes in states]
        sides = [[math.dist(at, end) < 1e-4 for end in (shown[0], shown[-1])] for at in shown]
        changes = [(a, b) for a, b in pairwise(sides) if a != b]
        assert changes == [([True, False], [False, True])]
    for nodes in states:
        pose = before if nodes["chase"]["position"][0] < 50 else after
        assert nodes["chase"]["position"] == pytest.approx(position(pose), abs=2e-5)
        assert gap_between(nodes["chase"]["orientation"], orientation(pose)) < 1e-6


def test_gltf_keys_start_at_zero_and_quaternions_keep_their_sign(take, export):
    path, _ = export("a.gltf", *take)
    for name in ("chase", "car"):
        times, turns = read_keys(path, name, "rotation")
        assert (times[0], times[-1]) == (0, 4)
        assert all(math.dist(a, b) < math.sqrt(2) for a, b in pairwise(turns))
        assert min(turn[3] for turn in turns) < -0.5 < 0.5 < max(turn[3] for turn in turns)
    assert "extensionsUsed" not in json.loads(path.read_bytes())


def test_ten_hours_into_a_take_a_cut_lasts_one_step_of_single_precision(tmp_path, export, play):
    table = tmp_path / "long.csv"
    table.write_text("time,x,y,z,teleport\n0,0,0,0,0\n36000,100,0,0,1\n36010,100,0,0,0\n")
    path, _ = export("a.glb", table, "--rig", "follow", "--tick-rate", 1, "--fps", 0.5)
    # Single precision counts in these steps here, so this is every time that a key could have.
    states = play(path, [35998 + step / 256 for step in range(513)])
    for name in ("camera", "target"):
        assert {round(nodes[name]["position"][0], 6) for nodes in states} == {0, 100}


def test_gltf_and_chan_keep_their_own_axes_and_tum_takes_those_of_the_input(tmp_path, export, play):
    table = tmp_path / "unreal.csv"
    table.write_text("time,x,y,z\n7,100,200,300\n7.001,100,200,300\n")
    bake = [table, "--frame", "unreal", "--rig", "follow", "--set", "offset=[-500,0,0]"]
    [nodes] = play(export("a.gltf", *bake)[0], [0])
    assert nodes["target"]["position"] == [2, 3, -1]
    assert nodes["camera"]["position"] == [2, 3, 4]
    assert read_numbers(export("a.chan", *bake)[0], "\t") == [[1, 2, 3, 4, 0, 0, 0, 60]]
    assert read_numbers(export("a.tum", *bake)[0], " ") == [[7, -400, 200, 300, 0, 0, 0, 1]]


def check_chan(path, poses, first_frame=1):
    """Returns the three angles of each line."""
    lines = read_numbers(path, "\t")
    assert [line[0] for line in lines] == list(range(first_frame, first_frame + len(poses)))
    for (_, *place, x, y, z, fov), pose in zip(lines, poses, strict=True):
        assert (place, fov) == (position(pose), pose["fov"])
        zxy = product(turn_about("y", y), product(turn_about("x", x), turn_about("z", z)))
        assert gap_between(zxy, orientation(pose)) < 1e-6
    return [line[4:7] for line in lines]


def test_chan_matches_the_pose_table_and_its_yaw_runs_on_past_a_half_turn(take, export):
    angles = check_chan(*export("a.Chan", *take, "--camera", "chase", "--fps", 59.94))
    yaws = [yaw for _, yaw, _ in angles]
    assert abs(yaws[-1] - yaws[0]) > 360
    assert max(abs(b - a) for a, b in pairwise(yaws)) < 90


def test_chan_numbers_its_frames_from_the_start_of_the_bake(take, export):
    check_chan(*export("a.chan", *take, "--camera", "late", "--fps", 24), first_frame=25)


@pytest.fixture
def fly(tmp_path, export):
    """fly(YAW, PITCH, ROLL) is the .chan angles of a free camera that turns so far in 4 s."""

    def angles_of(*turns):
        inputs = tmp_path / "inputs.csv"
        end = ",".join(map(str, turns))
        inputs.write_text(f"time,camera,yaw,pitch,roll\n0,camera,0,0,0\n4,camera,{end}\n")
        free = ["--rig", "fly", "--set", "keep_level=false", "--set", "yaw=30"]
        return check_chan(*export("a.chan", *free, "--inputs", inputs))

    return angles_of


def test_a_loop_through_both_poles_changes_only_the_pitch_in_chan(fly):
    for frame, angles in enumerate(fly(0, 360, 0)):
        assert angles == pytest.approx([1.5 * frame, 30, 0], abs=1e-4)


def test_chan_holds_a_camera_that_tumbles_about_all_its_axes(fly):
    for curve in zip(*fly(200, 300, 500), strict=True):
        assert max(curve) - min(curve) > 45
        assert max(abs(b - a) for a, b in pairwise(curve)) < 90


@pytest.mark.parametrize(("name", "frame"), [("a.tum", "gltf"), ("a.TXT", "unity")])
def test_tum_has_the_numbers_of_the_pose_table(take, export, name, frame):
    path, poses = export(name, *take, "--camera", "chase", "--fps", 59.94, "--frame", frame)
    assert read_numbers(path, " ") == [[p["time"], *position(p), *orientation(p)] for p in poses]
    assert poses[0]["time"] == START


def test_choosing_cameras_leaves_their_poses_as_they_were(take, export, play):
    _, everything = export("all.csv", *take)
    path, poses = export("a.glb", "--camera", "late", "--camera", AWKWARD_NAME, *take)
    assert poses == [pose for pose in everything if pose["camera"] != "chase"]
    assert set(play(path, [0])[0]) == {"late", AWKWARD_NAME, "car", "statue", "walker"}


def test_a_chosen_camera_still_sees_the_one_that_it_watches(take, export):
    take[-1].write_text(f"{SCENE}[cameras.head]\nrig='head'\ntarget='statue'\nwatch='chase'\n")
    _, everything = export("all.csv", *take)
    _, poses = export("head.csv", *take, "--camera", "head")
    assert poses == [pose for pose in everything if pose["camera"] == "head"]
    assert len({pose["qy"] for pose in poses}) > 1


@pytest.mark.parametrize(
    ("name", "arguments", "status", "cause"),
    [
        ("a.chan", "", 1, "one camera, not 3; choose one, as in --camera 'chase'"),
        ("a.tum", "--camera chase --camera late", 1, "one camera, not 2"),
        ("a.glb", "--camera chace", 1, "did you mean 'chase'?"),
        ("a.gltf", "--camera late --duration 0.5", 1, "'late' has no pose"),
        ("a.glb", "--duration 1000 --fps 10000", 1, "the limit for glTF is 16000000"),
        ("a.fbx", "", 2, ".csv, .gltf, .glb, .chan, .tum, .txt or .mcap"),
    ],
)
def test_a_refused_export_leaves_the_old_file(take, tmp_path, name, arguments, status, cause):
    (tmp_path / name).write_text("old")
    result = run("bake", *take, *arguments.split(), "--out", tmp_path / name)
    assert result.returncode == status
    assert cause in result.stderr
    assert (tmp_path / name).read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} == {name, "scene.toml", "take.csv"}
