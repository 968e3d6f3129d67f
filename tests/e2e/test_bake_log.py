"""`camrig bake` with a replay log for its output."""

import math

import pytest

from processes import run
from tables import write_track

SCENE = """
[room]
tick_rate = 30
[targets.walker]
mover = "steer"
[obstacles.post]
shape = "sphere"
position = [4, 1, 4]
radius = 1
[cameras.tv]
rig = "chase"
target = "car"
foresight = 0.5
[cameras.own]
rig = "orbit"
target = "walker"
"""


@pytest.fixture
def take(tmp_path):
    """Every kind of source, for long enough to need a checkpoint."""
    track = write_track(tmp_path / "t.csv", 7, start=100, car=lambda t: (3 * t, 0, math.sin(t)))
    files = {
        "scene.toml": SCENE,
        "inputs.csv": "time,camera,yaw\n100,own,0\n104,own,90\n",
        "events.csv": "time,kind,subject,impulse\n103,crash,car,1\n",
        "level.obj": "v -50 -1 -50\nv 50 -1 -50\nv 0 -1 50\nf 1 2 3\n",
    }
    arguments = [track]
    for name, text in files.items():
        (tmp_path / name).write_text(text)
        arguments += ["--" + name.split(".")[0], tmp_path / name]
    return arguments


def test_a_baked_log_is_the_same_each_time_and_verifies(take, tmp_path):
    logs = [tmp_path / "a.mcap", tmp_path / "b.MCAP"]
    for log in logs:
        result = run("bake", *take, "-o", log)
        assert result.returncode == 0, result.stderr
    assert logs[0].read_bytes() == logs[1].read_bytes()
    verified = run("replay", "verify", logs[0])
    assert verified.returncode == 0, verified.stderr
    assert f"{(7 * 30) + 15 + 1} ticks" in verified.stdout


@pytest.mark.parametrize("option", [("--fps", "24"), ("--camera", "tv")])
def test_a_log_cannot_be_thinned(take, tmp_path, option):
    result = run("bake", *take, *option, "-o", tmp_path / "a.mcap")
    assert result.returncode == 2
    assert "every camera at every tick" in result.stderr
    assert not (tmp_path / "a.mcap").exists()
