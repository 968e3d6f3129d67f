"""The limits on a request's values, and on spectators, each tried at ten times its size."""

import pytest

from binary_client import BinaryClient, with_length
from camrig.v1 import camrig_pb2 as pb
from exhaustion import FULL_SIZE, GIB, MIB, assert_names, assert_well, cap, limits_met
from tokens import TOKENS


def camera(rig, name="new", **params):
    return {"setCamera": {"name": name, "rig": rig, "params": params}}


def feed(time=None, **update):
    return {
        "targets": {"time": time, "updates": [{"name": "hero", "position": [0, 0, 0], **update}]}
    }


def names(stem, count):
    return [f"{stem}{number}" for number in range(count)]


@pytest.fixture
def capped(guarded, tmp_path):
    server = guarded("--spectator-cameras", 16, "--record", tmp_path, "--record-on-request")
    cap(server)
    return server


def test_a_value_is_refused_with_its_field_and_its_limit(capped, join, connect):
    client = join(capped, "operator", BinaryClient)
    assert limits_met(client, [feed(0), camera("orbit", "tv", target="hero")]) == [None] * 2
    # Ten times a path's points would be past `param_values`.
    path = {"name": "m", "mover": "path", "params": {"points": [[0, 0, 0]] * 16000}}
    cases = [
        (feed(position=[1e10, 0, 0]), "position", "1e+09"),
        (feed(1e12), "time", "1e+11"),
        (feed(interest=1e7), "interest", "1e+06"),
        ({"input": {"camera": "tv", "sequence": 1, "look": [1e10, 0]}}, "look", "1e+09"),
        ({"event": {"kind": "goal", "priority": 1e7}}, "priority", "1e+06"),
        ({"event": {"kind": "goal", "impulse": 1e7}}, "impulse", "1e+06"),
        ({"event": {"kind": "goal", "time": 6000}}, "time", "limit is 600;"),
        ({"setPlayhead": {"camera": "tv", "speed": 640}}, "speed", "to 64,"),
        ({"record": {"action": "SAVE", "seconds": 600}}, "seconds", "60,"),
        (camera("group", targets=names("t", 40960)), "targets", "4096"),
        (camera("director", sources=names("c", 640)), "sources", "at most 64"),
        ({"setTarget": path}, "points", "8192"),
    ]

    for request, field, limit in cases:
        error = client.refused(**request)
        assert (error["field"], limit in error["message"]) == (field, True), error
    hello = {"version": 1, "token": TOKENS["operator"], "room": "fast", "tickRate": 10_000}
    assert "to 1000," in connect(capped).refused(hello=hello)["message"]
    assert_well(capped)


def test_the_sources_of_a_directors_sources(capped, join):
    client = join(capped, "operator", room="slow", tickRate=1)
    cameras = [camera("fly", name) for name in names("c", 64)]
    # Each would be run again by the one on top, so more than these would be past `directors` too.
    directors = [camera("director", name, sources=names("c", 64)) for name in names("d", 31)]
    assert not any(limits_met(client, cameras + directors))

    assert_names(client.refused(**camera("director", sources=names("d", 31))), "director_sources")


def test_a_spectators_cameras(capped, join):
    client = join(capped, "spectator")

    assert_names(client.refused(**camera("group", targets=names("t", 640))), "own_camera_items")
    assert_names(client.refused(**camera("group", foresight=50)), "own_camera_foresight")
    updates = [{"name": name, "position": [0, 0, 0]} for name in names("t", 512)]
    join(capped, "feeder").ok(targets={"updates": updates})
    assert_names(client.refused(**camera("group", foresight=5)), "own_target_foresight")
    client.ok(**camera("group", "c0", targets=names("t", 32), foresight=5))
    for request in (camera("", "c0", targets=names("t", 64)), camera("group", foresight=0.25)):
        assert_names(client.refused(**request), "own_target_foresight")
    met = limits_met(client, (camera("fly", name) for name in names("c", 160)))
    assert met == [None] * 16 + ["spectator_cameras"] * 144


def test_own_cameras(limited, join):
    server, size = limited("own_cameras", 4, "--spectator-cameras", 2)
    cameras = [camera("fly", name) for name in "ab"]
    clients = [join(server, "spectator") for _ in range(5 * size)]

    met = [limit for client in clients for limit in limits_met(client, cameras)]

    assert met == [None] * size + ["own_cameras"] * 9 * size
    assert_well(server)


def test_spectator_backlog(limited, join):
    memory = 2 * GIB if FULL_SIZE else 64 * MIB
    server, size = limited("spectator_backlog_bytes", MIB, "--spectator-delay", 300, memory=memory)
    client = join(server, "feeder", BinaryClient, room="slow", tickRate=1)
    # Each is held as its names and about 100 bytes more.
    count = 4000 if FULL_SIZE else 100
    updates = [{"name": name.ljust(128, "x"), "position": [0, 0, 0]} for name in names("t", count)]
    raw = client.encode({"id": 1, "targets": {"time": 0, "updates": updates}})
    messages = 10 * size // (230 * count)
    met = []

    for _ in range(messages):
        client.send_bytes(raw)
        while "id" not in (reply := client.reply()):
            assert_names(reply["error"], "byte_rate")
        met.append(reply.get("error", {}).get("limit"))

    taken = met.count(None)
    assert met == [None] * taken + ["spectator_backlog_bytes"] * (messages - taken)
    assert size / 300 < taken * count < size / 128
    assert_well(server)


@pytest.mark.skipif(not FULL_SIZE, reason="it takes long, so `./dev soak` runs it")
def test_vertices(guarded, join):
    server = guarded()
    cap(server)
    client = join(server, "feeder", BinaryClient)
    mesh = pb.Mesh(vertices=[0] * 3 * 40_000, triangles=[0, 1, 2])
    part = pb.ClientMessage(id=1, set_level=pb.SetLevel(mesh=mesh, more=True))
    raw = with_length(part.SerializeToString())

    for number in range(1, 3000):
        client.send_bytes(raw)
        while "id" not in (reply := client.reply()):
            assert_names(reply["error"], "byte_rate")
        # Each refusal drops the parts before it, and the count starts again.
        assert reply.get("error", {}).get("limit") == (None if number % 301 else "vertices")
    assert_well(server)


def test_refused_hellos(capped, connect):
    client = connect(capped)

    client.send_bytes(client.encode({"hello": {"version": 1}}) * 30)

    assert [client.reply()["error"]["limit"] for _ in range(4)] == [""] * 3 + ["failed_hellos"]
    assert client.receive() is None
