"""Groups, rails and keys through the real program, and list parameters by every way in and out."""

import math
from collections import defaultdict
from itertools import pairwise

import pytest

from checks import assert_log_verifies
from processes import failure, run, succeed
from tables import read_poses, write_track

CROWD_RATE = 25

# 1 m right, 2 m up and 3 m ahead, as each frame writes it, and a turn of 30 degrees to the left.
WRITTEN = {
    "gltf": ([1, 2, -3], 30),
    "unity": ([1, 2, 3], -30),
    "unreal": ([300, 100, 200], -30),
    "z_up": ([1, 3, 2], 30),
    "source": ([3 / 0.0254, -1 / 0.0254, 2 / 0.0254], 30),
}


def bake(*arguments):
    baked = run("bake", *arguments, "--out", "-")
    assert baked.returncode == 0, baked.stderr
    return read_poses(baked.stdout)


def position(pose):
    return [pose[axis] for axis in "xyz"]


def edgeward(pose, point):
    """0 in the middle of a 16:9 picture and 1 on its edge, for a pose in the z_up frame."""
    x, y, z, w = (pose[part] for part in ("qx", "qy", "qz", "qw"))
    right = (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w))
    ahead = (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w))
    up = (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y))
    offset = [there - here for there, here in zip(point, position(pose), strict=True)]
    across, depth, above = (
        sum(a * b for a, b in zip(axis, offset, strict=True)) for axis in (right, ahead, up)
    )
    assert depth > 0
    return max(abs(across) * 9 / 16, abs(above)) / (depth * math.tan(math.radians(pose["fov"] / 2)))


@pytest.mark.parametrize("foresight", [0, 1])
def test_a_group_keeps_the_whole_crowd_in_frame_with_no_pop_as_people_leave(real_data, foresight):
    track = real_data("tracks/crowd.txt")
    people = defaultdict(list)
    for line in track.read_text().splitlines():
        if line and not line.startswith("#"):
            _, frame, *point = line.split()
            people[int(frame)].append([float(cell) for cell in point])
    poses = bake(
        *(track, "--frame", "z_up", "--rate", CROWD_RATE, "--columns", "id=1,time=2,x=3,y=4,z=5"),
        *("--rig", "group", "--set", f"foresight={foresight}", "--tick-rate", CROWD_RATE),
    )

    assert len(poses) == len(people)
    assert {pose["cut"] for pose in poses} == {1}
    furthest = [
        max(edgeward(pose, point) for point in people[frame]) for frame, pose in enumerate(poses)
    ]
    assert max(furthest) < 0.84, "inside the margin"
    assert sorted(furthest)[len(furthest) // 2] > 0.25, "and not by standing far off"

    steps = [
        [b - a for a, b in zip(position(one), position(other), strict=True)]
        for one, other in pairwise(poses)
    ]
    # A jump of 4 mm in one frame would break this.
    assert max(math.dist(a, b) for a, b in pairwise(steps)) * CROWD_RATE**2 < 2.5
    assert max(abs(b["fov"] - a["fov"]) for a, b in pairwise(poses)) < 0.2
    # The crowd only thins once it has reached the door, so any climb after that is pumping.
    assert sum(max(step[2], 0) for step in steps[8 * CROWD_RATE :]) < 0.05


def test_keys_start_at_a_time_on_the_tables_own_clock(tmp_path):
    track = write_track(tmp_path / "line.csv", 3, start=1000, hero=lambda t: (t, 0, -9))
    keys = 'keys=[{time=1001, position=[0,0,0], easing="linear"}, {time=1002, position=[8,0,0]}]'
    for foresight in (0, 1):
        poses = bake(
            *(track, "--rig", "keyframes", "--set", keys, "--set", "start=0.5"),
            *("--set", f"foresight={foresight}", "--fps", 2),
        )
        assert [pose["x"] for pose in poses] == pytest.approx([0, 0, 0, 0, 4, 8, 8])


def test_a_bake_takes_a_group_for_its_target_and_names_a_member_that_it_lacks(tmp_path):
    track = write_track(
        tmp_path / "two.csv", 1, a=lambda t: (0, 0, 0), **{"7": lambda t: (8, 0, 0)}
    )
    poses = bake(track, "--rig", "follow", "--set", 'targets=["a", {target=7, weight=3}]')
    assert position(poses[-1]) == pytest.approx([6, 5, 10])

    refused = run("bake", track, "--rig", "group", "--set", 'targets=["a", "b"]', "--out", "-")
    assert refused.returncode == 1
    assert "there is no target 'b'" in refused.stderr


@pytest.mark.parametrize("frame", WRITTEN)
def test_keys_are_converted_between_frames_field_by_field(server, connect, frame):
    point, yaw = WRITTEN[frame]
    writer = connect(server).hello(frame=frame)
    writer.set_camera("tv", "keyframes", keys=[{"position": point, "yaw": yaw, "pitch": 10}])
    for reader, (point, yaw) in (
        (writer, WRITTEN[frame]),
        (connect(server).hello(), WRITTEN["gltf"]),
    ):
        (camera,) = reader.describe()["cameras"]
        assert camera["params"]["keys"] == [
            {"position": pytest.approx(point), "yaw": yaw, "pitch": 10}
        ]


def test_the_description_lists_a_lists_fields(client):
    rigs = client.ask(describe={})["description"]["rigs"]
    (chase,) = [rig for rig in rigs if rig["name"] == "chase"]
    (targets,) = [row for row in chase["parameters"] if row["name"] == "targets"]
    assert targets["type"] == "LIST"
    assert [(field["name"], field["unit"]) for field in targets["fields"]] == [
        ("target", ""),
        ("weight", ""),
        ("radius", "m"),
    ]


def test_lists_are_set_from_the_command_line_and_replay_from_the_log(tmp_path, serve, connect):
    server = serve("--record", tmp_path)
    client = connect(server).hello()
    client.place("a", [0, 0, 0])
    client.place("b", [8, 0, 0])
    succeed(server, "ctl", "set", "tv", "--rig", "follow", "target=a")
    succeed(server, "ctl", "set", "tv", 'targets=["a", {target="b", weight=3}]', "--cut")
    succeed(server, "ctl", "set", "all", "--rig", "group", "foresight=0.2")
    succeed(server, "ctl", "set", "move", "--rig", "keyframes", "keys=[[0,1,5], [4,1,5]]")
    assert "weight = 3" in succeed(server, "ctl", "list").stdout
    assert "keys item 2: an item has no parameter 'fvo'; it takes position" in failure(
        server, "ctl", "set", "move", "keys=[[0,1,5], {position=[4,1,5], fvo=30}]"
    )

    client.ok(subscribe={"cameras": ["tv"]})
    assert client.pose()["position"] == pytest.approx([6, 5, 10])
    client.ticks(30)
    server.stop()
    assert_log_verifies(tmp_path)
