"""`camrig replay reshoot`. A bake of the same tracks is the independent answer."""

import json
import math

import pytest

import busy_room
from damage import recovered_with_gap
from mcap_reader import McapReader, bodies
from processes import run
from tables import read_poses, write_track

SCENE = """
[room]
tick_rate = 20
[cameras.tv]
rig = "{rig}"
target = "car"
{more}
[cameras.own]
rig = "orbit"
target = "car"
"""

WALL = "v -99 -9 3\nv 99 -9 3\nv 99 30 3\nv -99 30 3\nf 1 2 3 4\n"


def camrig(*arguments):
    result = run(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def reshoot(*arguments):
    return camrig("replay", "reshoot", *arguments)


def assert_verifies(log):
    assert "bit for bit" in (said := camrig("replay", "verify", log))
    assert "could not be checked" not in said


def placements(table, camera=None):
    poses = read_poses(table)
    assert poses
    return [{**pose, "cut": 0} for pose in poses if camera in (None, pose["camera"])]


class Lap:
    """24 s of a weaving car, with look input for `own`, and its log."""

    def __init__(self, folder):
        self.folder = folder
        track = write_track(folder / "t.csv", 24, 10, car=lambda t: (3 * t, 0, math.sin(t)))
        (folder / "inputs.csv").write_text("time,camera,yaw\n0,own,0\n8,own,90\n")
        self.sources = [track, "--inputs", folder / "inputs.csv"]
        self.log = folder / "lap.mcap"
        self.bake("-o", self.log)

    def scene(self, rig="chase", more=""):
        (self.folder / "scene.toml").write_text(SCENE.format(rig=rig, more=more))
        return self.folder / "scene.toml"

    def bake(self, *arguments, **scene):
        return camrig("bake", *self.sources, "--scene", self.scene(**scene), *arguments)


@pytest.fixture(scope="module")
def lap(tmp_path_factory):
    return Lap(tmp_path_factory.mktemp("lap"))


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    """Every rig, live, in two files. The second starts in mid-run."""
    return busy_room.record(tmp_path_factory.mktemp("yard"), 7, "--rotate-time", 5)


@pytest.fixture(scope="module")
def mcap(tmp_path_factory):
    return McapReader(tmp_path_factory.mktemp("mcap"))


@pytest.mark.parametrize(("file", "start"), [(0, None), (0, 3), (1, None), (1, 6)])
def test_with_no_change_the_poses_are_the_recorded_ones(yard, mcap, tmp_path, file, start):
    out = tmp_path / "again.mcap"
    reshoot(yard[file], *(["--from", start] if start else []), "-o", out)
    recorded = bodies(mcap.read(yard[file]), "frames")
    expected = [frame for frame in recorded if int(frame.get("tick", 0)) >= 10 * (start or 0)]
    assert len(expected[-1]["poses"]) == 14
    again = mcap.read(out)
    assert bodies(again, "frames") == expected
    assert bodies(again, "header")[0].get("firstTick") == expected[0].get("tick")
    assert_verifies(out)


def test_targets_stay_as_recorded_though_a_camera_steered_them(yard, mcap, tmp_path):
    out = tmp_path / "turned.mcap"
    reshoot(yard[0], "--camera", "orbit", "--rig", "follow", "-o", out)
    moved = [[t.get("moved") for t in bodies(mcap.read(log), "ticks")] for log in (yard[0], out)]
    assert moved[0] == moved[1]
    assert_verifies(out)
    compared = json.loads(camrig("replay", "diff", yard[0], out, "--json"))
    assert [pair["b"]["rig"] for pair in compared["cameras"] if not pair["same"]] == ["follow"]


def test_a_change_outlasts_the_logs_own_and_others_go_through(yard):
    """The log sets `offset` to [6, 3, 6] on the way."""

    def end_offset(*changes):
        rigid = ["--camera", "follow", "--set", "smoothing=0"]
        return read_poses(reshoot(yard[0], *rigid, *changes, "-o", "-"))[-1]["y"]

    assert end_offset() == pytest.approx(3, abs=0.01)
    assert end_offset("--set", "offset=[0,9,1]") == pytest.approx(9, abs=0.01)


@pytest.mark.parametrize(
    ("changes", "scene"),
    [
        ("", {}),
        ("--set distance=9 --set lens.fov=30", {"more": "distance = 9\nlens.fov = 30"}),
        ("--rig follow", {"rig": "follow"}),
    ],
)
def test_it_gives_what_a_bake_with_the_change_gives(lap, changes, scene):
    options = ["--camera", "tv", "--fps", "24", "-o", "-"]
    assert reshoot(lap.log, *changes.split(), *options) == lap.bake(*options, **scene)


def test_foresight_keeps_each_pose_at_the_time_that_it_shows(lap):
    options = ["--camera", "tv", "--to", 20, "--set", "foresight=1", "-o", "-"]
    baked = lap.bake("--camera", "tv", "--duration", 20, "-o", "-", more="foresight = 1")
    assert placements(reshoot(lap.log, *options)) == placements(baked)


@pytest.mark.parametrize("ending", ["glb", "gltf", "chan", "tum"])
def test_each_export_is_that_of_a_bake(lap, tmp_path, ending):
    baked, reshot = tmp_path / f"a.{ending}", tmp_path / f"b.{ending}"
    lap.bake("--camera", "own", "-o", baked)
    reshoot(lap.log, "--camera", "own", "-o", reshot)
    assert reshot.read_bytes() == baked.read_bytes()


def test_a_changed_camera_has_settled_by_the_start_of_a_stretch(lap, tmp_path):
    change = ["--camera", "tv", "--set", "distance=12"]
    whole = placements(reshoot(lap.log, *change, "-o", "-"))
    stretch = ["--from", 21, "--to", "22s"]
    part = placements(reshoot(lap.log, *change, *stretch, "-o", "-"))
    assert part == [pytest.approx(pose, abs=1e-4) for pose in whole[420:441]]
    reshoot(lap.log, *change, *stretch, "-o", tmp_path / "part.mcap")
    assert_verifies(tmp_path / "part.mcap")
    assert placements(reshoot(tmp_path / "part.mcap", "-o", "-"), "tv") == part


def test_a_scene_replaces_the_cameras_and_gets_their_input(lap):
    more = "delay = 0\ndistance = 3"
    scene = lap.scene(more=more)
    scene.write_text(scene.read_text() + "delay = 0\n")
    assert reshoot(lap.log, "--scene", scene, "-o", "-") == lap.bake("-o", "-", more=more)


def test_a_scene_adds_only_the_targets_that_the_log_lacks(lap, tmp_path):
    scene = tmp_path / "more.toml"
    scene.write_text("""
        [targets.car]
        position = [0, 50, 0]
        [targets.drone]
        mover = "path"
        points = [[0, 7, 0], [100, 7, 0]]
        speed = 2
        [cameras]
        a = {rig = "follow", target = "car", offset = [0, 1, 0], smoothing = 0}
        b = {rig = "follow", target = "drone", offset = [0, 1, 0], smoothing = 0}
    """)
    result = run("replay", "reshoot", lap.log, "--scene", scene, "-o", tmp_path / "more.mcap")
    assert "as recorded, and not as in the scene: 'car'" in result.stderr
    assert_verifies(tmp_path / "more.mcap")
    a, b = read_poses(reshoot(tmp_path / "more.mcap", "--from", 10, "--to", 10, "-o", "-"))
    assert (a["x"], a["y"], b["x"], b["y"]) == pytest.approx((30, 1, 20, 8), abs=0.11)


def test_a_new_camera_is_set_and_written_in_the_given_frame(lap):
    camera = ["--camera", "sky", "--rig", "follow", "--set", "offset=[0,-100,900]"]
    table = reshoot(lap.log, *camera, "--set", "smoothing=0", "--frame", "unreal", "-o", "-")
    pose = read_poses(table)[200]
    assert (pose["camera"], pose["time"]) == ("sky", 10)
    assert (pose["y"], pose["z"]) == pytest.approx((2900, 900))


def test_another_level_is_avoided_and_logged(lap, tmp_path):
    (level := tmp_path / "wall.obj").write_text(WALL)
    reshoot(lap.log, "--level", level, "-o", tmp_path / "walled.mcap")
    assert_verifies(tmp_path / "walled.mcap")
    walled = reshoot(tmp_path / "walled.mcap", "-o", "-")
    assert walled == lap.bake("--level", level, "-o", "-") != lap.bake("-o", "-")


def test_an_instant_replay_is_kept_and_fills_the_time_that_it_took(serve, connect, mcap, tmp_path):
    scene = tmp_path / "run.toml"
    scene.write_text("""
        [targets.hero]
        mover = "path"
        points = [[0, 0, 0], [1000, 0, 0]]
        speed = 10
        [cameras]
        tv = {rig = "follow", target = "hero", offset = [0, 1, 5], smoothing = 0}
    """)
    server = serve(scene, "--record", tmp_path)
    client = connect(server).hello()
    client.ok(subscribe={"cameras": ["tv"]})
    client.pose(lambda pose: pose["time"] > 0.6)
    client.ok(setPlayhead={"camera": "tv", "time": 0.2, "speed": 0.5, "duration": 0.2})
    client.pose(lambda pose: pose["replay"])
    client.pose(lambda pose: not pose["replay"])
    server.stop()
    (log,) = tmp_path.glob("*.mcap")

    reshoot(log, "-o", tmp_path / "again.mcap")
    again = bodies(mcap.read(tmp_path / "again.mcap"), "frames")
    assert again == bodies(mcap.read(log), "frames")
    poses = read_poses(reshoot(log, "--set", "lens.fov=30", "-o", "-"))
    assert [pose["time"] * 60 for pose in poses] == pytest.approx(range(len(poses)), abs=1e-3)
    replayed = [pose["x"] for pose in poses if pose["x"] < 10 * pose["time"] - 3]
    assert (min(replayed), max(replayed)) == pytest.approx((2, 4), abs=0.4)


@pytest.mark.parametrize("ending", ["mcap", "csv"])
def test_the_cut_table_starts_with_the_stretch(lap, tmp_path, ending):
    camera = ["--camera", "show", "--rig", "director", "--set", "delay=0"]
    cuts = reshoot(lap.log, *camera, "--from", 3.5, "-o", tmp_path / f"a.{ending}", "--cuts", "-")
    times = [float(row.split(",")[0]) for row in cuts.splitlines()[1:]]
    assert times[0] == 3.5
    assert times[1] > 4


def test_a_recovered_log_keeps_its_gap(lap, tmp_path):
    damaged = bytearray(lap.log.read_bytes())
    middle = len(damaged) // 2
    damaged[middle : middle + 3000] = bytes(3000)
    (broken := tmp_path / "broken.mcap").write_bytes(damaged)
    out = tmp_path / "out.mcap"
    refused = run("replay", "reshoot", broken, "-o", out)
    assert (refused.returncode, out.exists()) == (1, False)
    assert "camrig replay recover" in refused.stderr
    camrig("replay", "recover", broken)
    recovered = tmp_path / "broken-recovered.mcap"
    reshoot(recovered, "--set", "lens.fov=20", "-o", out)
    assert "missing" in camrig("replay", "verify", out)
    last = placements(reshoot(out, "-o", "-"))[-1]
    assert last == {**placements(lap.bake("-o", "-"))[-1], "fov": 20}


def test_no_pose_is_invented_in_or_after_a_gap(lap, mcap, tmp_path):
    holed, out = recovered_with_gap(lap.log, tmp_path), tmp_path / "out.mcap"
    recorded = bodies(mcap.read(holed), "frames")
    ticks = [int(frame.get("tick", 0)) for frame in recorded]
    baked = read_poses(lap.bake("--camera", "tv", "-o", "-"))
    assert len(ticks) < len(baked)
    assert read_poses(reshoot(holed, "--camera", "tv", "-o", "-")) == [baked[at] for at in ticks]

    after = next(at for at, tick in enumerate(ticks) if tick != at)
    for first in (0, after + 1):
        reshoot(holed, "--from", ticks[first] / 20, "-o", out)
        assert bodies(mcap.read(out), "frames") == recorded[first:]
        camrig("replay", "verify", out)

    changed = read_poses(reshoot(holed, "--camera", "tv", "--set", "lens.fov=20", "-o", "-"))
    times = {round(pose["time"] * 20) for pose in changed}
    assert times <= set(ticks) - {ticks[after]}
    assert {pose["fov"] for pose in changed} == {20}
    assert (cuts := [pose["cut"] for pose in changed]) == sorted(cuts)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("--camera tw", 1, "has 'own', 'tv'"),
        ("--camera tv --set distnace=3", 1, "did you mean 'distance'"),
        ("--camera tv --set target=cat", 1, "there is no target 'cat'; the log has 'car'"),
        ("--set min_pitch=0 --set heading_smoothing=1", 1, "every camera is changed"),
        ("--rig chaser", 1, "did you mean 'chase'"),
        ("--from 99", 1, "outside the log"),
        ("--camera tv --set foresight=30", 1, "has no pose"),
        ("--set a=1 --scene scene.toml", 2, "excludes"),
        ("distance=3", 2, "its own --set"),
        ("--fps 24", 2, "every camera at every tick"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(lap, tmp_path, arguments, status, cause):
    result = run("replay", "reshoot", lap.log, *arguments.split(), "-o", tmp_path / "out.mcap")
    assert result.returncode == status
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


def test_the_log_itself_is_never_overwritten(lap):
    result = run("replay", "reshoot", lap.log, "-o", lap.log)
    assert result.returncode == 2
    assert "also an input" in result.stderr
