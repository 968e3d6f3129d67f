"""Each limit on sizes and counts is tried at ten times its size, under a cap on memory and time."""

import math
import re
from contextlib import closing

import pytest

from binary_client import BinaryClient, UdpPeer, with_length
from camrig.v1 import camrig_pb2 as pb
from exhaustion import FULL_SIZE, GIB, MIB, assert_names, assert_well, cap, is_sanitized, limits_met
from http_client import BinaryWebSocket, HttpClient, TextWebSocket, websocket_frame
from json_client import JsonClient
from processes import REPOSITORY, run
from tokens import TOKENS

AT_ORIGIN = {"position": [0, 0, 0]}
LEVEL_MEMORY = 3 * GIB if FULL_SIZE else 64 * MIB
PATH = {"points": [[0, 0, 0], [1, 0, 0]]}


def test_the_docs_have_the_programs_table_and_every_other_name():
    page = (REPOSITORY / "docs" / "limits.md").read_text()
    sources = "".join(path.read_text() for path in (REPOSITORY / "server").rglob("*.cpp"))
    named = set(re.findall(r'(?:over|naming)_limit\(\s*"(\w+)"', sources))

    assert run("limits").stdout in page
    assert {"rooms", "events"} <= named
    assert [name for name in named if f"`{name}`" not in page] == []


@pytest.mark.parametrize(
    ("assignment", "advice"),
    [("room=8", "did you mean 'rooms'"), ("cameras=20000", "from 1 to 16384")],
)
def test_a_wrong_limit_says_what_to_type(assignment, advice):
    result = run("serve", "--port", 0, "--limit", assignment)

    assert (result.returncode, advice in result.stderr) == (2, True), result.stderr


def padded_ping(client, size):
    """A message of exactly `size` bytes, as it goes on the wire."""
    if isinstance(client, BinaryClient | BinaryWebSocket):
        raw = pb.ClientMessage(ping={}).SerializeToString()
        # An unknown field, number 1000, whose length is written in four bytes.
        rest = size - len(raw) - 6
        length = bytes((rest >> 7 * n) & 127 | (128 if n < 3 else 0) for n in range(4))
        raw += b"\xc2\x3e" + length + bytes(rest)
    else:
        raw = b'{"ping":{}}'.ljust(size)
    if isinstance(client, TextWebSocket):
        return websocket_frame(client.opcode, raw)
    return with_length(raw) if isinstance(client, BinaryClient) else raw + b"\n"


@pytest.mark.parametrize(
    ("name", "role"), [("message_bytes", "feeder"), ("spectator_message_bytes", "spectator")]
)
def test_message_size(limited, join, name, role):
    server, size = limited(name, 20000)
    for kind in (JsonClient, BinaryClient, TextWebSocket, BinaryWebSocket):
        client = join(server, role, kind)

        client.send_bytes(padded_ping(client, size))
        assert "pong" in client.reply()
        # The rest need not be sent, since the refusal does not wait for it.
        client.send_bytes(padded_ping(client, 10 * size)[: size + 100])

        assert_names(client.reply()["error"], name, closing=True)
        client.close()
    assert_well(server)


@pytest.mark.parametrize("kind", [JsonClient, TextWebSocket])
def test_a_client_is_a_spectator_until_its_hello_and_no_longer(limited, connect, kind):
    server, size = limited("spectator_message_bytes", 1024)
    stranger, feeder = connect(server, kind), connect(server, kind)

    stranger.send_bytes(padded_ping(stranger, size + 1))
    hello = feeder.encode({"hello": {"version": 1, "token": TOKENS["feeder"]}})
    feeder.send_bytes(hello + padded_ping(feeder, size + 1))

    assert_names(stranger.reply()["error"], "spectator_message_bytes", closing=True)
    assert [list(feeder.reply()), list(feeder.reply())] == [["welcome"], ["pong"]]


def test_nesting(limited, join):
    server, size = limited("nesting", 6)
    text, binary = join(server, "operator"), join(server, "operator", BinaryClient)

    def nested(depth):
        value = 1
        for _ in range(depth - 3):
            value = [value]
        return {"name": "tv", "rig": "fly", "params": {"position": value}}

    assert text.refused(setCamera=nested(size))["limit"] == ""
    for depth in (size + 1, 10 * size):
        assert_names(text.refused(setCamera=nested(depth)), "nesting")

    message = pb.ClientMessage()
    value = message.set_camera.params.fields["position"]
    for _ in range(10 * size):
        value = value.list_value.values.add()
    binary.send_bytes(with_length(message.SerializeToString()))
    assert_names(binary.reply()["error"], "nesting")
    assert_well(server)


def test_names(limited, join, connect):
    server, size = limited("name_bytes", 12)
    client = join(server, "operator")

    def requests(name):
        crate = {"name": name, "shape": "BOX", "size": [1, 1, 1], **AT_ORIGIN}
        return [
            {"setCamera": {"name": name, "rig": "fly"}},
            {"targets": {"updates": [{"name": name, **AT_ORIGIN}]}},
            {"setTarget": {"name": name.upper(), "mover": "path", "params": PATH}},
            {"setObstacle": {"obstacle": crate}},
            {"event": {"kind": name}},
            {"event": {"kind": "goal", "subject": name}},
        ]

    assert limits_met(client, requests("n" * size)) == [None] * 6
    for length in (size + 1, 10 * size):
        assert limits_met(client, requests("n" * length)) == ["name_bytes"] * 6
    for field in ("room", "clock"):
        hello = {"version": 1, "token": TOKENS["operator"], field: "n" * 10 * size}
        assert_names(connect(server).refused(hello=hello), "name_bytes")
    assert_well(server)


def test_rooms(limited, join):
    server, size = limited("rooms", 3)
    holders = [join(server, "operator", room=f"r{number}") for number in range(1, size)]

    for number in range(size, 10 * size):
        with closing(JsonClient(server.port)) as late:
            hello = {"version": 1, "token": TOKENS["operator"], "room": f"r{number}"}
            assert_names(late.refused(hello=hello), "rooms")

    holders.pop().close()
    while len(holders[0].describe()["rooms"]) == size:
        pass
    join(server, "operator", room="another")
    assert_well(server)


def test_cameras(limited, join):
    server, size = limited("cameras", 5)
    client = join(server, "operator", room="slow", tickRate=1)
    cameras = ({"setCamera": {"name": f"c{n}", "rig": "fly"}} for n in range(10 * size))

    assert limits_met(client, cameras) == [None] * size + ["cameras"] * 9 * size
    binary = join(server, "operator", BinaryClient)
    assert_names(binary.refused(subscribe={"cameras": ["c"] * 10 * size}), "cameras")

    client.set_camera("c0", enabled=False)
    client.ok(removeCamera={"name": "c1"})
    client.set_camera("another", "fly")
    assert_well(server)


def test_targets(limited, join):
    server, size = limited("targets", 5)
    client = join(server, "feeder", room="slow", tickRate=1)
    client.ok(setTarget={"name": "moved", "mover": "path", "params": PATH})
    feeds = (
        {"targets": {"updates": [{"name": f"t{n}", **AT_ORIGIN}]}} for n in range(1, 10 * size)
    )

    assert limits_met(client, feeds) == [None] * (size - 1) + ["targets"] * 9 * size
    assert_names(
        client.refused(setTarget={"name": "m", "mover": "path", "params": PATH}), "targets"
    )
    binary = join(server, "feeder", BinaryClient)
    assert_names(binary.refused(targets={"updates": [{}] * 10 * size}), "targets")

    client.place("t1", [1, 0, 0])
    assert_well(server)


def test_history(limited, join):
    server, size = limited("history", 2, "--history", 2)
    client = join(server, "operator", room="another")

    too_long = run("serve", "--port", 0, "--limit", f"history={size}", "--history", 10 * size)
    assert too_long.returncode != 0
    assert "history" in too_long.stderr
    client.set_camera("tv", "follow", target="hero", delay=2)
    for param in ("delay", "foresight"):
        error = client.refused(setCamera={"name": "tv", "params": {param: 10 * size}})
        # By default a parameter's own range is the tighter.
        assert (error["field"], error["limit"]) == (param, "" if FULL_SIZE else "history")
    assert_well(server)


def level_part(vertices, triangles, **fields):
    mesh = pb.Mesh(vertices=vertices, triangles=triangles)
    message = pb.ClientMessage(set_level=pb.SetLevel(mesh=mesh, more=True), **fields)
    return with_length(message.SerializeToString())


def test_triangles(limited, join):
    server, size = limited("triangles", 4000, memory=LEVEL_MEMORY)
    client = join(server, "feeder", BinaryClient)
    client.socket.settimeout(600)
    tiles = 1000
    corners = [2 * x + n for x in range(tiles) for n in (0, 1, 2, 2, 1, 3)]
    rows = size // (2 * tiles)

    for row in range(rows):
        floor = [n for x in range(tiles + 1) for z in (row, row + 1) for n in (x, 0, z)]
        client.send_bytes(level_part(floor, corners))
    client.send({"id": 1, "setLevel": {}})
    assert client.receive() == {"id": 1, "ok": {}}
    level = client.describe()["level"]
    assert client.ask(getLevel={})["levelPart"]["parts"] == math.ceil(size / 2048)

    copies = level_part([0, 0, 0, 1, 0, 0, 0, 0, 1], [0, 1, 2] * (size // 20), id=1)
    for number in range(1, 200):
        client.send_bytes(copies)
        # Each refusal drops the parts before it, and the count starts again.
        assert client.reply().get("error", {}).get("limit") == (
            None if number % 21 else "triangles"
        )

    assert client.describe()["level"] == level
    assert_well(server)


def test_a_level_that_there_is_no_memory_for_is_refused_and_changes_nothing(guarded, join):
    server = guarded()
    if is_sanitized(server):
        pytest.skip("the sanitizer ends a program whose allocation fails")
    client = join(server, "feeder", BinaryClient)
    client.socket.settimeout(600)
    client.ok(setLevel={"mesh": {"vertices": [0, 0, 0, 1, 0, 0, 0, 0, 1], "triangles": [0, 1, 2]}})
    level = client.describe()["level"]
    # Its mesh takes 12 bytes a triangle, twice over, and its index over 100.
    size = 4_000_000 if FULL_SIZE else 400_000
    corners = [n for a in range(200) for b in range(200) for n in (a, 200 + b, 400)]
    cap(server, 70 * size)

    for part in range(size // 40_000):
        client.send_bytes(level_part([n for x in range(401) for n in (x, part, x % 7)], corners))

    assert_names(client.refused(setLevel={}), "memory")
    assert client.describe()["level"] == level
    assert_well(server)


def test_memory_for_levels_that_are_half_sent(limited, join):
    server, size = limited("level_bytes", 2**20, "--limit", "idle_time=3600", memory=LEVEL_MEMORY)
    parts = 256 if FULL_SIZE else 2
    # Eight clients' parts come to 99% of the limit, at 24 bytes a vertex.
    part = level_part([0] * 3 * int(0.99 * size / 8 / parts / 24), [0, 1, 2], id=1)

    def upload(client):
        for _ in range(parts):
            client.send_bytes(part)
            if error := client.reply().get("error"):
                return error["limit"]
        return None

    clients = [join(server, "feeder", BinaryClient) for _ in range(80)]
    assert list(map(upload, clients)) == [None] * 8 + ["level_bytes"] * 72

    clients[0].close()
    assert_well(server)
    assert upload(clients[-1]) is None


def test_a_spectators_frame(limited, join):
    server, size = limited("spectator_frame_items", 6)
    spectator, operator = (join(server, role, BinaryClient) for role in ("spectator", "operator"))
    names = [f"{number:x}" for number in range(10 * size)]

    def subscription(count, **more):
        return {"cameras": names[:count], "allowMissing": True, **more}

    spectator.ok(subscribe=subscription(size))
    assert_names(spectator.refused(subscribe=subscription(10 * size)), "spectator_frame_items")
    operator.ok(subscribe=subscription(10 * size))

    operator.place("hero", [0, 0, 0])
    spectator.ok(subscribe=subscription(size // 2, targets=True))
    error = spectator.refused(subscribe=subscription(size, targets=True))
    assert_names(error, "spectator_frame_items")
    assert_well(server)


def obstacle(number):
    crate = {"name": f"o{number}", "shape": "BOX", "size": [1, 1, 1], **AT_ORIGIN}
    return {"setObstacle": {"obstacle": crate}}


FIXED = {
    "obstacles": (1024, obstacle),
    "directors": (64, lambda number: {"setCamera": {"name": f"d{number}", "rig": "director"}}),
    "events": (16384, lambda _: {"event": {"kind": "goal"}}),
}


@pytest.mark.parametrize("name", FIXED)
def test_a_fixed_count(limited, join, name):
    size, request = FIXED[name]
    if size > 1024 and not FULL_SIZE:
        pytest.skip("it takes long, so `./dev soak` runs it")
    over = 9 * size if FULL_SIZE else 8
    server, _ = limited("rooms", 2, "--history", 1800)
    client = join(server, "operator", room="slow", tickRate=1)

    assert limits_met(client, map(request, range(size + over))) == [None] * size + [name] * over
    assert_well(server)


def test_source_clocks(limited):
    size = 1024
    over = 9 * size if FULL_SIZE else 8
    server, _ = limited("rooms", 2, "--history", 1800)
    feed = {"targets": {"time": 0, "updates": [{"name": "hero", **AT_ORIGIN}]}}
    met = []

    for number in range(size + over):
        with closing(JsonClient(server.port)) as client:
            met += limits_met(client.hello(token=TOKENS["feeder"], clock=f"k{number}"), [feed])

    assert met == [None] * size + ["clocks"] * over
    assert_well(server)


def test_fixed_sizes(limited, join, connect, cleanup):
    server, _ = limited("message_bytes", 2**20)
    client = join(server, "operator")

    # Ten times this many would not fit a message.
    client.send_bytes(b'{"setLevel":{"mesh":{"triangles":[' + b"0," * 7 * 65536 + b"0]}}}\n")
    assert_names(client.reply()["error"], "json_values")

    message = pb.ClientMessage()
    values = message.set_camera.params.fields["points"].list_value
    values.MergeFromString(b"\x0a\x00" * 7 * 65536)
    message.set_camera.name = "tv"
    binary = join(server, "operator", BinaryClient)
    binary.send_bytes(with_length(message.SerializeToString()))
    assert_names(binary.reply()["error"], "param_values")

    peer = cleanup.enter_context(closing(UdpPeer(client)))
    peer.send({"targets": {"updates": [{"name": "n" * 12000}]}})
    assert_names(client.reply()["error"], "datagram_bytes")

    response = connect(server, HttpClient).fetch("/healthz", {"X-Long": "x" * 163840})
    assert (response.status, b"(http_head_bytes)" in response.body) == (431, True)

    client.ok(targets={"updates": [{"name": f"t{n}", **AT_ORIGIN} for n in range(160)]})
    many = {"cameras": [f"c{n}" for n in range(1024)], "allowMissing": True, "targets": True}
    assert_names(client.refused(subscribe=many), "frame_targets")
    assert_well(server)
