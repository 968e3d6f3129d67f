"""The logs and scenes that releases have stored still open, whole: see tests/fixtures."""

import json
import tomllib

import pytest

from mcap_reader import McapReader, bodies
from processes import REPOSITORY, Server, output, run

FIXTURES = REPOSITORY / "tests" / "fixtures"
FOLDERS = sorted(path for path in FIXTURES.iterdir() if path.is_dir())
LOGS = [folder / name for folder in FOLDERS for name in ("first.mcap", "second.mcap")]


def pictures(poses):
    return {pose["camera"]: picture(pose) for pose in poses}


def picture(pose):
    # Playback may flip a quaternion, to keep its sign across a seek.
    turn = max(pose["orientation"], [-part for part in pose["orientation"]])
    return pose.get("time", 0), pose["position"], turn, pose["fov"]


def cameras_in(scene):
    return tomllib.loads(scene.read_text())["cameras"]


@pytest.fixture(scope="module", params=LOGS, ids=lambda log: f"{log.parent.name}/{log.name}")
def log(request):
    return request.param


@pytest.fixture(scope="module")
def stored(log, tmp_path_factory):
    """Each tick's pictures, as another program reads them by the log's own schemas."""
    frames = bodies(McapReader(tmp_path_factory.mktemp("mcap")).read(log), "frames")
    return {int(frame.get("tick", 0)): pictures(frame.get("poses", [])) for frame in frames}


def test_dump_gives_every_stored_pose(log, stored):
    lines = map(json.loads, output("replay", "dump", log).splitlines())
    assert {line["tick"]: pictures(line.get("poses", [])) for line in lines} == stored
    assert stored[max(stored)].keys() == cameras_in(log.parent / "yard.toml").keys()


def test_play_serves_the_stored_poses(log, stored, cleanup, connect):
    server = Server("replay", "play", log, "--paused")
    cleanup.callback(server.stop)
    client = connect(server).hello()
    client.ask(setPlayback={"step": len(stored) - 2})
    client.ok(subscribe={"all": True})
    expected = stored[sorted(stored)[-2]]
    shown = client.frame(lambda frame: pictures(frame["poses"])["fly"][0] == expected["fly"][0])
    assert pictures(shown["poses"]) == expected


def test_it_is_whole_whatever_todays_rigs_would_do(log):
    verified = run("replay", "verify", log)
    assert verified.returncode == 0 or "another build" in verified.stderr, verified.stderr
    assert "damaged at" not in verified.stderr
    assert "cut short" not in verified.stdout


def test_every_camera_can_be_shot_again(log, stored, tmp_path):
    output("replay", "reshoot", log, "--out", tmp_path / "again.mcap")
    summary = json.loads(output("replay", "info", tmp_path / "again.mcap", "--json"))
    assert {camera["name"] for camera in summary["cameras"]} == stored[max(stored)].keys()
    output("replay", "verify", tmp_path / "again.mcap")


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_the_scene_opens_with_every_camera(folder, serve, connect):
    scene = folder / "yard.toml"
    room = connect(serve(scene)).hello(room="yard").describe()
    rigs = {name: camera["rig"] for name, camera in cameras_in(scene).items()}
    assert {camera["name"]: camera["rig"] for camera in room["cameras"]} == rigs
    assert int(room["level"]) != 0
