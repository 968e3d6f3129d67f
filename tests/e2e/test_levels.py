"""Levels and obstacles through real sockets, the command line and replay logs."""

import json
import socket

import pytest

from binary_client import BinaryClient, serialize, with_length
from checks import assert_log_verifies
from processes import failure, run, succeed

TRIANGLE = {"vertices": [0, 0, 0, 1, 0, 0, 0, 2, 3], "triangles": [0, 1, 2]}
BROKEN = {"vertices": [0, 0, 0], "triangles": [0, 1, 2]}
CRATE = {"name": "crate", "shape": "BOX", "position": [1, 2, 3], "size": [4, 5, 6]}


def tiles(count, row=0, height=0):
    """A row of one-metre floor tiles."""
    return {
        "vertices": [n for x in range(count + 1) for z in (row, row + 1) for n in (x, height, z)],
        "triangles": [2 * x + n for x in range(count) for n in (0, 1, 2, 2, 1, 3)],
    }


def corners(mesh):
    return [mesh["vertices"][3 * index : 3 * index + 3] for index in mesh["triangles"]]


def download(client):
    """Every corner of every triangle of the room's level."""
    parts = client.ask(getLevel={})["levelPart"]["parts"]
    meshes = [client.ask(getLevel={"part": part})["levelPart"]["mesh"] for part in range(parts)]
    return [corner for mesh in meshes for corner in corners(mesh)]


def test_a_level_in_parts_changes_nothing_until_the_last_and_comes_back_whole(any_client):
    client = any_client.hello()
    client.ok(setLevel={"mesh": tiles(1500), "more": True})
    assert client.describe()["level"] == "0"
    client.ok(setLevel={"mesh": TRIANGLE})
    assert download(client) == corners(tiles(1500)) + corners(TRIANGLE)
    assert client.refused(getLevel={"part": 2})["field"] == "part"
    client.ok(setLevel={})
    assert (client.describe()["level"], download(client)) == ("0", [])


def test_a_refusal_keeps_the_old_level_and_drops_the_parts(client):
    client.ok(setLevel={"mesh": TRIANGLE})
    client.ok(setLevel={"mesh": tiles(2), "more": True})
    assert client.refused(setLevel={"mesh": BROKEN, "more": True})["field"] == "triangles"
    assert download(client) == corners(TRIANGLE)
    client.ok(setLevel={"mesh": tiles(1)})
    assert download(client) == corners(tiles(1))


def test_the_parts_that_follow_an_unawaited_refusal_are_not_taken_for_a_level(client):
    client.send({"setLevel": {"mesh": BROKEN, "more": True}})
    client.send({"id": 9, "setLevel": {"mesh": TRIANGLE}})
    assert client.reply()["error"]["field"] == "triangles"
    assert "an earlier part was refused" in client.reply()["error"]["message"]
    assert client.describe()["level"] == "0"


@pytest.mark.parametrize(
    "part",
    [
        json.dumps({"setLevel": {"mesh": {"vertices": [0] * 90000}, "more": True}}),
        '{"set_level": {"more": true, "mesh": {"vertices": ["x"]}}}',
        '{"setLevel": {"mesh": {"vertices": [0, 0',
    ],
    ids=["too many values", "not a number", "cut short"],
)
def test_the_parts_behind_an_unreadable_first_one_are_not_taken_for_a_level(client, part):
    client.send_bytes(part.encode() + b"\n")
    client.send({"setLevel": {"mesh": TRIANGLE, "more": True}})
    assert "error" in client.reply()
    assert "an earlier part was refused" in client.reply()["error"]["message"]
    assert "an earlier part was refused" in client.refused(setLevel={"mesh": TRIANGLE})["message"]
    assert client.describe()["level"] == "0"
    client.ok(setLevel={"mesh": TRIANGLE})


def test_a_damaged_first_part_in_binary_is_not_passed_over(server, connect):
    client = connect(server, BinaryClient).hello()
    part = serialize({"setLevel": {"mesh": TRIANGLE, "more": True}})
    client.send_bytes(with_length(part[:-5]))
    assert "cut short" in client.reply()["error"]["message"]
    assert "an earlier part was refused" in client.refused(setLevel={"mesh": TRIANGLE})["message"]


@pytest.mark.parametrize(
    ("request_id", "more"),
    [({"id": 7}, {}), ({"id": 7}, {"more": True}), ({}, {}), ({}, {"more": False})],
)
def test_a_new_level_may_follow_an_unreadable_part_that_is_last_or_awaited(
    client, request_id, more
):
    client.ok(setLevel={"mesh": tiles(2), "more": True})
    client.send({**request_id, "setLevel": {"mesh": {"vertices": ["x"]}, **more}})
    assert "error" in client.reply()
    client.ok(setLevel={"mesh": TRIANGLE})
    assert download(client) == corners(TRIANGLE)


def test_another_unreadable_message_does_not_spoil_the_next_level(client):
    client.send({"setCamera": {"name": "setLevel", "setLevel": {"more": True}}})
    assert "error" in client.reply()
    client.ok(setLevel={"mesh": TRIANGLE})


def test_vertices_without_triangles_do_not_remove_the_level(client):
    client.ok(setLevel={"mesh": TRIANGLE})
    assert client.refused(setLevel={"mesh": {"vertices": [0, 0, 0]}})["field"] == "triangles"
    assert download(client) == corners(TRIANGLE)
    client.ok(setLevel={"mesh": {}})
    assert download(client) == []


def test_requests_behind_a_level_see_it_and_are_answered_in_order(client):
    requests = [{"id": 1, "setLevel": {"mesh": tiles(3000)}}, {"id": 2, "getLevel": {}}]
    last = json.dumps({"id": 3, "setLevel": {}}).encode()
    client.send_bytes(b"".join(map(client.encode, requests)) + last)
    client.socket.shutdown(socket.SHUT_WR)
    replies = [client.reply() for _ in range(3)]
    assert [reply["id"] for reply in replies] == [1, 2, 3]
    assert replies[1]["levelPart"]["parts"] == 3


def test_other_frames_move_axes_scale_sizes_and_keep_each_face_its_front(server, connect, client):
    unreal = connect(server).hello(frame="unreal")
    client.ok(setLevel={"mesh": TRIANGLE})
    assert download(unreal) == [[0, 0, 0], [-300, 0, 200], [0, 100, 0]]
    level = client.describe()["level"]
    unreal.ok(setLevel={"mesh": unreal.ask(getLevel={})["levelPart"]["mesh"]})
    assert client.describe()["level"] == level

    client.ok(setObstacle={"obstacle": CRATE})
    (seen,) = unreal.describe()["obstacles"]
    assert (seen["position"], seen["size"]) == ([-300, 100, 200], [600, 400, 500])
    unreal.ok(setObstacle={"obstacle": seen})
    assert client.describe()["obstacles"][0].items() >= CRATE.items()


def test_poses_carry_obstacles_in_world_axes_until_they_are_removed(any_client):
    client = any_client.hello().film("tv", targets=True)
    client.place("car", [10, 0, 0], orientation=[0, 1, 0, 0])
    client.ok(setObstacle={"obstacle": {**CRATE, "target": "car"}})
    (seen,) = client.pose(lambda pose: pose["obstacles"])["obstacles"]
    assert (seen["position"], seen["size"]) == (pytest.approx([9, 2, -3]), [4, 5, 6])
    client.ok(removeObstacle={"name": "crate"})
    client.pose(lambda pose: not pose["obstacles"])
    assert client.refused(removeObstacle={"name": "crate"})["code"] == "NOT_FOUND"


def test_a_bad_obstacle_is_refused_by_field(client):
    for change, field in [
        ({"shape": "UNKNOWN"}, "shape"),
        ({"size": [1, -1, 1]}, "size"),
        ({"size": [1, 1]}, "size"),
        ({"radius": 1}, "radius"),
        ({"position": ["NaN", 0, 0]}, "position"),
        ({"orientation": [0, 0, 0, 0]}, "orientation"),
        ({"shape": "CAPSULE", "size": [], "radius": 1, "height": 1}, "height"),
    ]:
        assert client.refused(setObstacle={"obstacle": CRATE | change})["field"] == field
    assert client.describe()["obstacles"] == []


def test_a_log_carries_levels_and_obstacles(serve, connect, tmp_path):
    server = serve("--record", tmp_path)
    client = connect(server, BinaryClient).hello(frame="unity").film("tv")
    walk = {"position": [1, 9, 0.5], "destination": [50, 0, 0.5]}
    client.ok(setTarget={"name": "hero", "mover": "path", "params": walk})
    for step, mesh in enumerate([tiles(2500, height=1), tiles(9, height=2), {}]):
        client.ok(setLevel={"mesh": mesh})
        client.ok(setObstacle={"obstacle": CRATE | {"position": [step, 4, 5]}, "time": step / 10})
        client.catch_up()
    client.ok(removeObstacle={"name": "crate"})
    client.catch_up()
    server.stop()
    assert_log_verifies(tmp_path)


def test_ctl_sets_lists_and_removes_scenery_which_holds_a_room_open(server, connect, tmp_path):
    level = tmp_path / "floor.obj"
    level.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    room = ("--room", "side")
    succeed(server, "ctl", "level", level, "--level-frame", "z_up", "--level-scale", 2, *room)
    succeed(server, "ctl", "obstacle", "ball", "shape=sphere", "radius=2", *room)
    level.write_text("v 0 0 0\nv 1 x 0\n")
    assert "floor.obj:2: a vertex needs" in failure(server, "ctl", "level", level, *room)
    client = connect(server).hello(room="side")
    assert download(client) == [[0, 0, 0], [2, 0, 0], [0, 0, -2]]
    listing = succeed(server, "ctl", "list", *room).stdout
    assert f"level {int(client.describe()['level']):016x}" in listing
    assert "radius=2" in listing
    succeed(server, "ctl", "level", "--remove", *room)
    succeed(server, "ctl", "obstacle", "ball", "--remove", *room)
    assert (client.describe()["level"], client.describe()["obstacles"]) == ("0", [])


def test_a_scene_finds_its_level_beside_it_and_a_flag_replaces_it(tmp_path):
    for name, height in (("low", 100), ("high", 3)):
        floor = f"v -900 {height} -900\nv 900 {height} -900\nv 0 {height} 900\nf 1 2 3\n"
        (tmp_path / f"{name}.obj").write_text(floor)
    scene = tmp_path / "scene.toml"
    scene.write_text(
        '[room]\nlevel = "low.obj"\nlevel_scale = 0.01\n'
        '[targets.hero]\nmover = "path"\ndestination = [5, 0, 0]\n'
        '[obstacles.post]\nshape = "capsule"\nradius = 0.7\nheight = 20\nposition = [3, 0, 0]\n'
        '[cameras.tv]\nrig = "follow"\ntarget = "hero"\noffset = [0, 5, 10]\nsmoothing = 0\n'
    )
    for flags, floor in (((), 1), (("--level", tmp_path / "high.obj"), 3)):
        baked = run("bake", "--scene", scene, "--duration", 1, "--out", "-", *flags)
        position = [float(cell) for cell in baked.stdout.splitlines()[-1].split(",")[2:5]]
        assert position == pytest.approx([2, floor + 5, 10], abs=1e-5)


@pytest.mark.parametrize(
    ("name", "triangles"),
    [("dungeon.obj", 10133), ("courtyard.obj", 138), ("living_room.glb", 5088)],
)
def test_a_real_level_is_the_same_from_a_flag_and_from_ctl(
    real_data, serve, connect, name, triangles
):
    level = real_data(f"levels/{name}")
    server = serve("--level", level)
    client = connect(server).hello()
    assert len(download(client)) == 3 * triangles
    succeed(server, "ctl", "level", level, "--room", "side")
    assert connect(server).hello(room="side").describe()["level"] == client.describe()["level"]
