"""The spectators' delay and their own cameras, through real sockets.

tests/service/secrecy_test.cpp has the promise itself, under virtual time.
"""

import pytest
from pytest import approx

from processes import run
from replay_scenarios import HERO_SPEED

DELAY = 0.4
MARGIN = 0.1
RIGID = {"target": "hero", "offset": [0, 5, 10], "smoothing": 0}

SCENE = f"""
[room]
spectator_delay = {DELAY}
spectator_cameras = 1

[targets.hero]
mover = "path"
points = [[0, 0, 0], [1000, 0, 0]]

[cameras.live]
rig = "chase"
target = "hero"

[cameras.tv]
rig = "chase"
target = "hero"
delay = 0.6
"""


@pytest.fixture
def scene(tmp_path):
    path = tmp_path / "scene.toml"
    path.write_text(SCENE)
    return path


def lag_of(frame):
    return int(frame["tick"]) / 60 - frame["poses"][0]["time"]


def test_a_spectator_gets_delayed_cameras_and_hears_of_the_action_late(guarded, join, scene):
    server = guarded(scene)
    spectator, feeder = join(server, "spectator"), join(server, "feeder")
    assert (spectator.welcome["spectatorDelay"], spectator.welcome["spectatorCameras"]) == (
        DELAY,
        1,
    )
    assert [camera["name"] for camera in spectator.describe()["cameras"]] == ["tv"]
    error = spectator.refused(subscribe={"cameras": ["live"]})
    assert error["code"] == "PERMISSION_DENIED"
    assert "0.1 s" in error["message"] and "0.4 s" in error["message"]
    spectator.ok(subscribe={"all": True})
    frame = spectator.frame()
    assert [pose["camera"] for pose in frame["poses"]] == ["tv"]
    assert lag_of(frame) == approx(0.6)

    sent_after = feeder.ask(ping={})["pong"]["roomTime"]
    feeder.place("ambush", [9, 0, 9])
    spectator.frame(lambda _: "ambush" in str(spectator.describe()["targets"]))
    assert spectator.ask(ping={})["pong"]["roomTime"] >= sent_after + DELAY


def test_an_own_camera_is_private_unlogged_and_leaves_with_its_spectator(
    guarded, join, scene, tmp_path
):
    server = guarded(scene, "--record", tmp_path / "logs", "--limit", "own_cameras=1")
    first, second, operator = (join(server, role) for role in ("spectator",) * 2 + ("operator",))
    first.set_camera("private", "orbit", target="hero")
    first.ok(subscribe={"cameras": ["private"]})
    assert lag_of(first.frame()) == approx(DELAY + MARGIN)
    first.ok(input={"camera": "private", "sequence": 1, "look": [90, 0]})
    first.pose(lambda pose: pose["inputSequence"] == 1)
    assert "private" not in str(operator.describe()) + str(second.describe())
    assert second.refused(setCamera={"name": "private", "rig": "fly"})["limit"] == "own_cameras"

    first.close()
    second.ok(subscribe={"all": True})
    second.frame(lambda _: "ok" in second.ask(setCamera={"name": "private", "rig": "fly"}))
    server.stop()
    (log,) = (tmp_path / "logs").glob("*.mcap")
    assert run("replay", "verify", log).returncode == 0
    listed = run("replay", "info", log).stdout
    assert "tv" in listed and "private" not in listed


def test_a_resumed_room_has_its_delay_again_without_the_flag(guarded, join, tmp_path):
    options = ("--record", tmp_path / "logs", "--resume")
    server = guarded(*options, "--spectator-delay", str(DELAY))
    operator = join(server, "operator", room="annex").film("live")
    operator.set_camera("tv", "follow", delay=0.6, **RIGID)
    operator.frame()
    server.stop()

    server = guarded(*options)
    spectator = join(server, "spectator", room="annex")
    assert spectator.refused(subscribe={"cameras": ["live"]})["code"] == "PERMISSION_DENIED"
    spectator.ok(subscribe={"cameras": ["tv"]})
    assert spectator.pose()["position"] == approx([0, 5, 10])
    server.stop()

    live = guarded(*options, "--spectator-delay", "0")
    join(live, "spectator", room="annex").ok(subscribe={"cameras": ["live"]})


def test_flags_replace_a_scenes_rules_and_cover_rooms_that_a_hello_opens(guarded, join, scene):
    server = guarded(scene, "--spectator-delay", "1m30s", "--spectator-cameras", "3")
    join(server, "feeder", room="annex")
    for room in ("main", "annex"):
        welcome = join(server, "spectator", room=room).welcome
        assert (welcome["spectatorDelay"], welcome["spectatorCameras"]) == (90, 3)


def test_in_a_played_log_nothing_is_held_back_and_an_own_camera_can_replay(
    guarded, join, baked_log
):
    server = guarded("play", baked_log, "--paused", "--spectator-cameras", "1", command="replay")
    spectator, operator = join(server, "spectator"), join(server, "operator")
    operator.ask(setPlayback={"time": 5})
    spectator.ok(subscribe={"cameras": ["tv"]})
    spectator.pose(lambda pose: pose["time"] == approx(5))
    spectator.set_camera("mine", "follow", **RIGID)
    spectator.ok(setPlayhead={"camera": "mine", "time": 1, "speed": 0})
    spectator.ok(subscribe={"cameras": ["mine"]})
    pose = spectator.pose(lambda pose: pose["camera"] == "mine")
    assert (pose["time"], pose["position"][0]) == approx((1, HERO_SPEED))
    assert "mine" not in str(operator.describe())


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("spectator_delay", "3000", "from 0 to 300 s"),
        ("spectator_delay", "-1", "from 0 to 300 s"),
        ("spectator_cameras", "160", "0 to 16"),
    ],
)
def test_rules_out_of_range_are_refused(tmp_path, key, value, cause):
    scene = tmp_path / "scene.toml"
    scene.write_text(f"[room]\n{key} = {value}\n")
    from_scene = run("serve", scene, "--port", "0")
    assert from_scene.returncode == 1
    assert f"scene.toml:2: {key}" in from_scene.stderr and cause in from_scene.stderr
    from_flag = run("serve", f"--{key.replace('_', '-')}={value}", "--port", "0")
    assert from_flag.returncode == 2
    assert cause in from_flag.stderr
