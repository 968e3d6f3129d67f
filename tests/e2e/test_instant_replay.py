"""Playheads sent back on a real server, over the protocol and by `ctl`."""

import pytest

from processes import run, succeed

# The hero is at x = t, and both cameras ride it.
SCENE = """
[room]
history = 20

[targets.hero]
mover = "path"
points = [[0, 0, 0], [10000, 0, 0]]
speed = 1

[cameras]
tv = { rig = "follow", target = "hero", offset = [0, 0, 5], smoothing = 0 }
wide = { rig = "follow", target = "hero", offset = [0, 0, 9], smoothing = 0 }
"""


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "line.toml").write_text(SCENE)
    return tmp_path / "line.toml"


def test_a_camera_replays_while_another_carries_on_and_the_log_verifies(
    serve, connect, scene, tmp_path
):
    server = serve(scene, "--record", tmp_path)
    client = connect(server).hello()
    client.ok(subscribe={"cameras": ["tv", "wide"]})
    live = client.pose(lambda pose: pose["time"] > 1)
    assert (live["replay"], live["rate"]) == (False, 1)

    client.ok(setPlayhead={"camera": "tv", "time": 0.5, "speed": 0.25})
    slow, wide = client.frame(lambda frame: frame["poses"][0]["replay"])["poses"]
    assert slow["rate"] == pytest.approx(0.25)
    assert slow["cut"] > live["cut"]
    assert 0.5 <= slow["time"] < wide["time"] - 0.4
    assert not wide["replay"]
    for pose in (slow, wide):
        assert pose["position"][0] == pytest.approx(pose["time"], abs=1e-4)

    succeed(server, "ctl", "replay", "tv", "--speed", 0)
    frozen = client.pose(lambda pose: pose["rate"] == 0)
    assert client.pose()["time"] == frozen["time"]

    client.ok(setPlayhead={"camera": "tv", "speed": -1, "duration": 0.2})
    assert client.pose(lambda pose: pose["rate"] < 0)["time"] < frozen["time"]
    tv, wide = client.frame(lambda frame: not frame["poses"][0]["replay"])["poses"]
    assert tv["time"] == wide["time"]

    server.stop()
    verified = run("replay", "verify", *tmp_path.glob("*.mcap"))
    assert verified.returncode == 0, verified.stderr
    assert "bit for bit" in verified.stdout


def test_a_frozen_camera_orbits_and_shows_the_targets_as_they_were(server, connect):
    client = connect(server).hello(clock="game")
    client.set_camera("tv", "orbit", target="hero", distance=5, elevation=0, smoothing=0)
    client.ok(subscribe={"cameras": ["tv"], "targets": True})
    for sample in range(30):
        update = {"name": "hero", "position": [sample / 30, 0, 0]}
        client.ok(targets={"time": 700 + sample / 30, "updates": [update]})
        client.ticks(2)
    client.ok(input={"camera": "tv", "sequence": 1})
    client.ok(setPlayhead={"camera": "tv", "sourceTime": 700.5, "speed": 0})
    client.ok(input={"camera": "tv", "sequence": 2, "look": [90, 0]})
    pose = client.pose(lambda pose: pose["replay"] and abs(pose["position"][2]) < 0.01)
    assert pose["sourceTime"] == pytest.approx(700.5, abs=1e-4)
    assert pose["targets"][0]["position"] == pytest.approx([0.5, 0, 0], abs=1e-4)
    assert pose["position"] == pytest.approx([5.5, 0, 0], abs=0.01)


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"camera": "tw", "back": 1}, "did you mean 'tv'?"),
        ({"camera": "tv", "back": 61}, "history of 60 s"),
        ({"camera": "tv", "time": 1e6}, "must be in the room's history"),
        ({"camera": "tv", "speed": "NaN"}, "speed must be from -64 to 64"),
        ({"camera": "tv", "live": False}, "live must be true"),
    ],
)
def test_a_refusal_names_its_cause(client, request_, cause):
    assert cause in client.film("tv").refused(setPlayhead=request_)["message"]
    assert not client.catch_up()[-1]["poses"][0]["replay"]


def test_history_is_the_scenes_unless_the_flag_sets_it_for_every_room(serve, connect, scene):
    def histories(*options):
        server = serve(scene, *options)
        return [connect(server).hello(room=room).describe()["history"] for room in ("main", "new")]

    assert histories() == [20, 60]
    assert histories("--history", "2m") == [120, 120]


@pytest.mark.parametrize("history", ["31m", "-1", "long"])
def test_a_history_that_cannot_be_kept_is_wrong_usage(history):
    result = run("serve", "--port", 0, f"--history={history}")
    assert result.returncode == 2
    assert "--history: must be" in result.stderr
