"""Bad input is refused by name, changes nothing, and disturbs no other client."""

import math
import socket
from itertools import pairwise

import pytest
from pytest import approx

from binary_client import BinaryClient, with_length
from camrig.v1 import camrig_pb2 as pb
from checks import assert_every_tick
from processes import run

MESSAGE_BYTES = 1 << 20


def feed(time=None, **bad):
    """Targets whose first update is good, so that half applying them would show."""
    good = {"name": "newcomer", "position": [1, 1, 1]}
    updates = [good, {"name": "hero", "position": [9, 9, 9], **bad}]
    return {"targets": {"time": time, "updates": updates}}


def tune(rig="", **bad):
    """A change to the camera that has a good parameter too."""
    return {"setCamera": {"name": "tv", "rig": rig, "params": {"lens.aspect": 2, **bad}}}


def drive(**bad):
    return {"input": {"camera": "tv", "sequence": 1, **bad}}


BAD_VALUES = {
    "nan position": (feed(position=["NaN", 0, 0]), "position"),
    "infinite position": (feed(position=[0, "-Infinity", 0]), "position"),
    "absurd position": (feed(position=[0, 0, 1e308]), "position"),
    "short position": (feed(position=[1, 2]), "position"),
    "long position": (feed(position=[1, 2, 3, 4]), "position"),
    "no position": (feed(position=[]), "position"),
    "zero quaternion": (feed(orientation=[0, 0, 0, 0]), "orientation"),
    "nan quaternion": (feed(orientation=[0, 0, "NaN", 1]), "orientation"),
    "absurd quaternion": (feed(orientation=[1e308, 0, 0, 1]), "orientation"),
    "short quaternion": (feed(orientation=[0, 0, 1]), "orientation"),
    "nan time": (feed(time="NaN"), "time"),
    "absurd time": (feed(time=1e308), "time"),
    "empty name": (feed(name=""), "name"),
    "long name": (feed(name="n" * 129), "name"),
    "control character in a name": (feed(name="two\nlines"), "name"),
    "unknown rig": (tune(rig="chaise"), "rig"),
    "new camera with no rig": ({"setCamera": {"name": "radio"}}, "rig"),
    "unknown parameter": (tune(ofset=[1, 1, 1]), "ofset"),
    "parameter out of range": (tune(lens={"fov": 400}), "lens.fov"),
    "absurd parameter": (tune(smoothing=1e308), "smoothing"),
    "parameter of the wrong type": (tune(smoothing="much"), "smoothing"),
    "short vector parameter": (tune(offset=[1, 2]), "offset"),
    "unknown mover": ({"setTarget": {"name": "npc", "mover": "stear"}}, "mover"),
    "nan look": (drive(look=["NaN", 0]), "look"),
    "short look": (drive(look=[1]), "look"),
    "absurd zoom": (drive(zoom=1e308), "zoom"),
    "move past full": (drive(move=[0, 0, 2]), "move"),
}

# Protobuf's own reader would drop the nulls and flatten the lists, and find nothing wrong.
BAD_LISTS = {
    "null look": (drive(look=[None, None]), "look"),
    "null quaternion": (feed(orientation=[None] * 4), "orientation"),
    "null among enough numbers": (feed(position=[1, None, 2, 3]), "position"),
    "nested position": (feed(position=[[1, 2], [3]]), "position"),
    "null update": (
        {"targets": {"updates": [{"name": "a", "position": [0] * 3}, None]}},
        "updates",
    ),
    "null camera": ({"subscribe": {"cameras": [None]}}, "cameras"),
}

BAD_JSON = {
    "unknown field": (b'{"setCamera":{"name":"tv","rigg":"fly"}}', "rigg"),
    "unknown message": (b'{"setCamara":{"name":"tv"}}', "setCamara"),
    "word for a number": (b'{"input":{"camera":"tv","sequence":1,"zoom":"far"}}', "zoom"),
    "null under a bare key": (b"{input:{camera:'tv', look :[ null,null]}}", "look is a list"),
    "cut short": (b'{"removeCamera":{"name":"tv"', "not valid"),
    "not an object": (b"[1,2,3]", "not valid"),
    "not utf-8": (b'{"removeCamera":{"name":"\xff\xfe"}}', "UTF-8"),
    "nested": (b'{"setCamera":{"params":{"a":' + b"[" * 20000 + b"]" * 20000 + b"}}}", "nest"),
}


def state_of(client):
    room = client.describe()
    cameras = [(camera["name"], camera["rig"], camera["params"]) for camera in room["cameras"]]
    return cameras, [(target["name"], target["position"]) for target in room["targets"]]


@pytest.fixture
def bystander(server, client):
    """Films throughout the test, which fails if it misses a tick or the room changes at all."""
    first = client.film("tv").catch_up()[-1]
    state = state_of(client)
    yield
    frames = [first, *client.catch_up()]
    assert_every_tick([frame["tick"] for frame in frames], server)
    for before, frame in pairwise(frames):
        assert frame["poses"][0]["position"] == approx([0, 5, 10])
        # Ticks are skipped only in a stall, which the server has reported, and that is a cut.
        stalled = int(frame["tick"]) > int(before["tick"]) + 1
        assert frame["poses"][0]["cut"] == before["poses"][0]["cut"] + stalled
    assert state_of(client) == state


pytestmark = pytest.mark.usefixtures("bystander")


def assert_invalid(error, field):
    assert error["code"] == "INVALID_ARGUMENT"
    assert error["field"] == field
    assert field in error["message"]
    assert not error["closing"]


def assert_closed_with(client, words):
    error = client.reply()["error"]
    assert words in error["message"]
    assert error["closing"]
    assert client.receive() is None


def length_delimited(field, payload):
    """One Protobuf field, written by hand because the library refuses to nest so deeply."""
    header, length = [field << 3 | 2], len(payload)
    while length >= 0x80:
        header.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*header, length]) + payload


@pytest.mark.parametrize("case", BAD_VALUES)
def test_a_bad_value_is_refused_by_its_field(any_client, case):
    message, field = BAD_VALUES[case]

    assert_invalid(any_client.hello().refused(**message), field)
    assert "pong" in any_client.ask(ping={})


@pytest.mark.parametrize("case", BAD_LISTS)
def test_a_null_or_a_list_inside_a_json_list_is_refused_by_its_field(server, connect, case):
    message, field = BAD_LISTS[case]

    assert_invalid(connect(server).hello().refused(**message), field)


def test_nulls_and_lists_are_still_read_where_they_have_a_meaning(server, connect):
    client = connect(server).hello(room="other")

    client.place("params", [0, 0, 0], orientation=None)
    client.set_camera("[null, [", "follow", target="params", smoothing=None)
    client.ok(subscribe={"cameras": ["[null, ["]})
    client.ok(setTarget={"name": "a", "mover": "path", "params": {"points": [[0] * 3, [1] * 3]}})


@pytest.mark.parametrize("number", [math.nan, math.inf])
def test_a_parameter_that_is_not_finite_is_refused(server, connect, number):
    client = connect(server, BinaryClient).hello()
    message = pb.ClientMessage(set_camera={"name": "tv"})
    message.set_camera.params["smoothing"] = number

    client.send_bytes(with_length(message.SerializeToString()))

    assert_invalid(client.reply()["error"], "smoothing")


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"version": 2}, "version"),
        ({"version": 0}, "version"),
        ({"frame": "unrael"}, "frame"),
        ({"room": "r" * 129}, "room"),
        ({"clock": "bell\a"}, "clock"),
        ({"room": "fast", "tickRate": 1001}, "tick_rate"),
        ({"room": "still", "tickRate": 0}, "tick_rate"),
    ],
)
def test_a_bad_hello_is_refused_and_may_be_tried_again(any_client, fields, field):
    assert_invalid(any_client.refused(hello={"version": 1, **fields}), field)

    assert any_client.hello().describe()["rooms"] == ["main"]


def test_a_hello_must_come_first_and_only_once(any_client):
    early = any_client.refused(removeCamera={"name": "tv"})
    again = any_client.hello().refused(hello={"version": 1, "room": "other"})

    assert early["code"] == again["code"] == "FAILED_PRECONDITION"
    assert "hello" in early["message"]
    assert any_client.describe()["room"] == "main"


@pytest.mark.parametrize("case", BAD_JSON)
def test_a_bad_json_line_is_refused_and_the_next_is_read(server, connect, case):
    line, words = BAD_JSON[case]
    client = connect(server).hello()

    client.send_bytes(line + b"\n")

    error = client.reply()["error"]
    assert (error["code"], error["closing"]) == ("INVALID_ARGUMENT", False)
    assert words in error["message"]
    assert "pong" in client.ask(ping={})


def test_an_unknown_json_field_is_refused_under_the_requests_id(server, connect):
    error = connect(server).hello().refused(removeCamera={"name": "tv", "force": True})

    assert "force" in error["message"]


def test_bytes_that_are_not_protobuf_are_refused_and_the_next_message_is_read(server, connect):
    client = connect(server, BinaryClient).hello()

    client.send_bytes(with_length(b"\xff" * 40))

    assert client.reply()["error"]["code"] == "INVALID_ARGUMENT"
    assert "pong" in client.ask(ping={})


@pytest.mark.parametrize("depth", [40, 5000])
def test_a_deeply_nested_binary_message_is_refused(server, connect, depth):
    value = b""
    for _ in range(depth):
        value = length_delimited(6, length_delimited(1, value))  # Value.list_value.values
    params = length_delimited(1, length_delimited(1, b"offset") + length_delimited(2, value))
    set_camera = length_delimited(1, b"tv") + length_delimited(3, params)
    client = connect(server, BinaryClient).hello()

    # Field 19 has a key of two bytes.
    client.send_bytes(with_length(b"\x9a\x01" + length_delimited(0, set_camera)[1:]))

    error = client.reply()["error"]
    assert error["code"] == "INVALID_ARGUMENT"
    assert "nest" in error["message"] or error["field"] == "offset"
    assert "pong" in client.ask(ping={})


def test_a_message_of_exactly_the_limit_is_read(server, connect):
    client = connect(server).hello()

    client.send_bytes(b'{"id":9,"ping":{}}'.ljust(MESSAGE_BYTES) + b"\n")

    assert "pong" in client.reply()


def test_an_oversized_message_ends_the_connection_with_the_reason(any_client):
    any_client.hello()

    any_client.send(feed(name="n" * 2 * MESSAGE_BYTES))

    assert_closed_with(any_client, str(MESSAGE_BYTES))


def test_an_oversized_length_is_refused_without_waiting_for_the_message(server, connect):
    client = connect(server, BinaryClient).hello()

    client.send_bytes(b"\xff\xff\xff\xff")

    assert_closed_with(client, str(MESSAGE_BYTES))


def test_a_message_cut_off_by_the_end_of_input_is_refused(any_client):
    any_client.hello()

    any_client.send_bytes(any_client.encode(feed())[:-4])
    any_client.socket.shutdown(socket.SHUT_WR)

    assert any_client.reply()["error"]["code"] == "INVALID_ARGUMENT"
    assert any_client.receive() is None


def test_an_unknown_first_byte_ends_the_connection_with_the_reason(server, connect):
    client = connect(server)

    client.send_bytes(b"hello\n")

    assert_closed_with(client, "JSON")


def test_a_second_server_says_that_the_port_is_busy(server):
    second = run("serve", "--port", server.port)

    assert second.returncode == 1
    assert str(server.port) in second.stderr
    assert "in use" in second.stderr
