"""Sessions over TCP: framing, requests, rooms, coordinate frames and time."""

import json
import math
import socket
import subprocess

import pytest
from pytest import approx

from checks import assert_every_tick
from processes import PATIENCE, Output

HELLO = {"hello": {"version": 1}}

# How each frame writes the default frame's (x, y, z), and the way that it faces.
FRAMES = {
    "gltf": (lambda x, y, z: [x, y, z], [0, 0, -1]),
    "unity": (lambda x, y, z: [x, y, -z], [0, 0, 1]),
    "unreal": (lambda x, y, z: [-100 * z, 100 * x, 100 * y], [1, 0, 0]),
    "z_up": (lambda x, y, z: [x, -z, y], [0, 1, 0]),
    "source": (lambda x, y, z: [-z / 0.0254, -x / 0.0254, y / 0.0254], [1, 0, 0]),
}


def cross(a, b):
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def rotated(vector, quaternion):
    *axis, w = quaternion
    once = cross(axis, vector)
    return [v + 2 * (w * a + b) for v, a, b in zip(vector, once, cross(axis, once), strict=True)]


def unit(vector):
    return [axis / math.hypot(*vector) for axis in vector]


def settled_angles(client, sequence):
    """The azimuth and elevation of a camera 1 m from the origin, once it rests after an input."""
    client.pose(lambda pose: pose["inputSequence"] == sequence)
    x, y, z = client.pose(lambda pose: math.hypot(*pose["angularVelocity"]) < 0.01)["position"]
    return [math.degrees(math.atan2(x, z)), math.degrees(math.asin(y))]


def test_a_camera_can_be_made_and_watched_by_typing_into_nc(server, cleanup):
    command = ["nc", "-N", server.host, str(server.port)]
    nc = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    cleanup.callback(nc.kill)
    screen = Output(nc.stdout)

    def type_in(line, answer):
        print(line, file=nc.stdin, flush=True)
        return json.loads(screen.wait_for(f"(?m)^.*{answer}.*\n")[0])

    welcome = type_in('{"hello":{"version":1,"room":"main"}}', "welcome")
    assert welcome["welcome"]["tickRate"] == 60
    assert type_in(
        '{"id":1,"setCamera":{"name":"tv","rig":"chase","params":{"target":"hero","distance":6}}}',
        '"id":1',
    ) == {"id": 1, "ok": {}}
    assert type_in('{"id":2,"subscribe":{"cameras":["tv"]}}', '"id":2') == {"id": 2, "ok": {}}

    frame = type_in(
        '{"targets":{"time":12.5,"updates":'
        '[{"name":"hero","position":[1,0,2],"orientation":[0,0,0,1]}]}}',
        '"frame"',
    )["frame"]
    (pose,) = frame["poses"]
    assert (pose["camera"], pose["fov"], pose["cut"]) == ("tv", 60, 1)
    assert pose["time"] == approx(int(frame["tick"]) / 60 - 0.1)
    assert pose["position"] == approx([1, 2, 8])
    half_pitch = -math.atan2(2, 6) / 2
    assert pose["orientation"] == approx([math.sin(half_pitch), 0, 0, math.cos(half_pitch)])

    error = type_in('{"id":3,"setCamera":{"name":"tv","params":{"distnace":4}}}', '"id":3')["error"]
    assert error["code"] == "INVALID_ARGUMENT"
    assert error["message"] == "chase has no parameter 'distnace'; did you mean 'distance'?"

    nc.stdin.close()
    assert nc.wait(PATIENCE) == 0


def test_a_subscriber_gets_a_pose_at_every_tick(server, any_client):
    any_client.hello().film("tv")

    frames = [any_client.frame() for _ in range(20)]

    assert_every_tick([frame["tick"] for frame in frames], server)
    for frame in frames:
        (pose,) = frame["poses"]
        assert pose["time"] == approx(int(frame["tick"]) / 60)
        assert pose["position"] == approx([0, 5, 10])
        assert pose["orientation"] == approx([-0.229753, 0, 0, 0.973249], abs=1e-6)


def test_messages_sent_a_byte_at_a_time_are_read_whole(client, any_client):
    camera = {"name": "caméra 🎥", "rig": "fly"}
    for byte in any_client.encode(HELLO) + any_client.encode({"id": 7, "setCamera": camera}):
        any_client.send_bytes(bytes([byte]))
        client.ask(ping={})  # Gives the server time to read this byte alone.

    assert "welcome" in any_client.reply()
    assert any_client.reply() == {"id": 7, "ok": {}}
    assert client.describe()["cameras"][0]["name"] == camera["name"]


def test_json_may_have_blank_lines_crlf_and_no_last_newline(server, connect):
    client = connect(server)
    client.send_bytes(b'\r\n {"hello":{"version":1}}\r\n\r\n{"id":1,"ping":{"client_time":2}}')
    client.socket.shutdown(socket.SHUT_WR)

    assert "welcome" in client.reply()
    assert client.reply()["pong"]["clientTime"] == 2
    assert client.receive() is None


def test_each_id_gets_exactly_one_reply_in_order_even_after_the_input_ends(any_client):
    requests = [
        ({"ping": {}}, "pong"),
        ({"describe": {"skipCatalogue": True}}, "description"),
        ({"setCamera": {"name": "tv", "rig": "fly"}}, "ok"),
        ({"input": {"camera": "tv", "sequence": 1}}, "ok"),
        ({"removeCamera": {"name": "tv"}}, "ok"),
        ({"removeCamera": {"name": "tv"}}, "error"),
        ({"targets": {"updates": [{"name": "hero", "position": [0, 0, 0]}]}}, "ok"),
        ({"subscribe": {}}, "ok"),
        ({}, "error"),
    ] * 50
    ids = [0, *range(2**32 - len(requests) + 1, 2**32)]
    any_client.hello()

    for number, (request, _) in zip(ids, requests, strict=True):
        any_client.send({"id": number, **request})
    any_client.socket.shutdown(socket.SHUT_WR)

    replies = list(iter(any_client.receive, None))
    assert [reply.pop("id") for reply in replies] == ids
    assert [list(reply) for reply in replies] == [[kind] for _, kind in requests]


def test_without_an_id_success_is_silent_and_a_refusal_is_not(any_client):
    any_client.hello()
    any_client.send({"setCamera": {"name": "tv", "rig": "fly"}})
    any_client.send({"removeCamera": {"name": "radio"}})

    reply = any_client.reply()
    assert list(reply) == ["error"]
    assert reply["error"]["code"] == "NOT_FOUND"
    assert [camera["name"] for camera in any_client.describe()["cameras"]] == ["tv"]


def test_cameras_outlive_their_maker_and_change_only_in_what_is_named(server, client, connect):
    maker = connect(server).hello()
    maker.set_camera("tv", "chase", target="hero", distance=9, height=3, lens={"fov": 40})
    maker.socket.shutdown(socket.SHUT_WR)
    assert maker.receive() is None

    client.set_camera("tv", distance=4, height=None)

    (camera,) = client.describe()["cameras"]
    assert camera["rig"] == "chase"
    assert camera["params"] == {"target": "hero", "distance": 4, "lens.fov": 40}


def test_a_subscription_may_wait_for_a_camera_and_may_be_ended(client):
    assert client.refused(subscribe={"cameras": ["late"]})["code"] == "NOT_FOUND"
    client.ok(subscribe={"cameras": ["late"], "allowMissing": True})
    client.set_camera("other", "fly")
    client.set_camera("late", "fly")
    assert [pose["camera"] for pose in client.frame()["poses"]] == ["late"]

    client.ok(subscribe={})
    ended = int(client.describe()["tick"])
    while True:
        client.send({"describe": {"skipCatalogue": True}})
        if int(client.receive()["description"]["tick"]) > ended + 3:
            break


def test_a_camera_holds_when_its_target_is_removed_and_cuts_when_it_returns(client):
    before = client.film("tv").pose()

    client.ok(removeTarget={"name": "hero"})
    lost = client.pose(lambda pose: pose["status"] == "TARGET_LOST")
    client.place("hero", [100, 0, 0])
    found = client.pose(lambda pose: pose["status"] != "TARGET_LOST")

    assert lost["position"] == before["position"]
    assert found["position"] == approx([100, 5, 10])
    assert found["cut"] > before["cut"]


@pytest.mark.parametrize("lost", [0, 2])
def test_the_view_turns_by_the_last_total_whatever_came_before(client, lost):
    client.place("hero", [0, 0, 0])
    client.set_camera("view", "orbit", target="hero", distance=1, elevation=20)
    client.ok(subscribe={"cameras": ["view"]})
    client.frame()

    inputs = [(1, [2, 0]), (2, [5, 0]), (3, [9, -1]), (2, [5, 0])]
    for sequence, look in inputs[lost:]:
        client.ok(input={"camera": "view", "sequence": sequence, "look": look})

    assert settled_angles(client, sequence=3) == approx([9, 21], abs=0.01)


def test_look_input_that_comes_before_the_first_pose_is_not_lost(client):
    client.film("metronome").set_camera("view", "orbit", target="late", distance=1, elevation=20)
    client.ok(input={"camera": "view", "sequence": 1, "look": [90, 0]})
    client.catch_up()

    client.place("late", [0, 0, 0])
    client.ok(subscribe={"cameras": ["view"]})

    assert settled_angles(client, sequence=1) == approx([90, 20], abs=0.01)


def test_rooms_have_their_own_rates_cameras_and_targets(server, client, connect):
    slow = connect(server).hello(room="slow", tickRate=20).film("tv", "only here")
    client.film("tv").place("hero", [7, 0, 0], teleport=True)

    client.pose(lambda pose: pose["position"] == approx([7, 5, 10]))
    frame = slow.catch_up()[-1]

    assert slow.welcome["tickRate"] == 20
    assert frame["poses"][1]["position"] == approx([0, 5, 10])
    assert frame["poses"][1]["time"] == approx(int(frame["tick"]) / 20)
    assert [camera["name"] for camera in client.describe()["cameras"]] == ["tv"]
    assert sorted(client.describe()["rooms"]) == ["main", "slow"]
    error = connect(server).refused(hello={"version": 1, "room": "slow", "tickRate": 30})
    assert "20" in error["message"]


def test_a_room_closes_once_it_is_empty(server, client, connect):
    connect(server).hello(room="brief").close()

    client.film("tv").frame(lambda _: client.describe()["rooms"] == ["main"])


@pytest.mark.parametrize("frame", FRAMES)
def test_a_pose_is_written_in_the_readers_frame(server, client, connect, frame):
    write, forward = FRAMES[frame]
    client.place("hero", [1, 2, 3])
    client.set_camera("tv", "follow", target="hero", offset=[4, 5, 7])
    reader = connect(server).hello(frame=frame)
    reader.ok(subscribe={"cameras": ["tv"], "targets": True})

    pose = reader.pose()

    assert pose["position"] == approx(write(5, 7, 10))
    assert rotated(forward, pose["orientation"]) == approx(unit(write(-4, -5, -7)))
    assert pose["targets"][0]["position"] == approx(write(1, 2, 3))


@pytest.mark.parametrize("frame", FRAMES)
def test_targets_and_parameters_are_read_in_the_writers_frame(server, client, connect, frame):
    write, forward = FRAMES[frame]
    metre = math.hypot(*write(1, 0, 0))
    # The quaternion of the quarter turn from facing -Z to facing -X.
    facing_left = unit([*cross(forward, unit(write(-1, 0, 0))), 1])
    writer = connect(server).hello(frame=frame)
    writer.place("hero", write(1, 2, 3), orientation=facing_left)
    writer.set_camera("tv", "chase", target="hero", distance=10 * metre, height=4 * metre)

    client.ok(subscribe={"cameras": ["tv"]})

    assert client.pose()["position"] == approx([11, 6, 3])


def test_a_ping_echoes_the_clients_time_and_tells_the_rooms(any_client):
    any_client.hello().film("tv")
    before = int(any_client.frame()["tick"])

    pong = any_client.ask(ping={"clientTime": 1.7e9 + 0.25})["pong"]

    assert pong["clientTime"] == 1.7e9 + 0.25
    assert before / 60 - 1e-6 <= pong["roomTime"] < before / 60 + PATIENCE
    assert pong["roomTime"] < any_client.ask(ping={})["pong"]["roomTime"]


def test_feeders_with_unrelated_clocks_are_each_shown_at_their_own_time(server, client, connect):
    for name, stamp in [("car", 1.7e9), ("drone", 5)]:
        update = {"name": name, "position": [0, 0, 0]}
        connect(server).hello(clock=name).ok(targets={"time": stamp, "updates": [update]})
        client.set_camera(name, "follow", target=name)
    client.ok(subscribe={"all": True})

    car, drone = client.frame(lambda frame: len(frame["poses"]) == 2)["poses"]

    assert car["sourceTime"] == approx(1.7e9, abs=PATIENCE)
    assert drone["sourceTime"] == approx(5, abs=PATIENCE)
