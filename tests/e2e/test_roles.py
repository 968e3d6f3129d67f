"""Each role against each request of the schema, by every transport; and a token's rooms."""

import pytest

from binary_client import BinaryClient, UdpPeer
from camrig.v1 import camrig_pb2 as pb
from json_client import JsonClient
from tokens import ROLES, TOKENS, write_tokens

ALL, WORLD, OPERATOR = set(ROLES), {"feeder", "operator"}, {"operator"}
SCHEMA = [field.json_name for field in pb.ClientMessage.DESCRIPTOR.oneofs_by_name["body"].fields]
BY_UDP = {"targets", "input", "ping", "attach"}
# A spectator may send these for cameras of its own, but no more by UDP than anyone.
OWN_CAMERA_REQUESTS = {"setCamera", "setPlayhead", "removeCamera"}
BALL = {"name": "ball", "shape": "SPHERE", "radius": 1}
FLOOR = {"vertices": [0, 0, 0, 1, 0, 0, 0, 0, 1], "triangles": [0, 1, 2]}

# The table in docs/security.md. Each request is valid in the room of `stage`, in this order.
REQUESTS = [
    ("hello", {"version": 1, "token": TOKENS["operator"]}, ALL),
    ("ping", {}, ALL),
    ("attach", {}, ALL),
    ("subscribe", {}, ALL),
    ("describe", {}, ALL),
    ("getLevel", {}, ALL),
    ("getTimeline", {}, ALL),
    ("targets", {"updates": [{"name": "car", "position": [1, 2, 3]}]}, WORLD),
    ("setTarget", {"name": "runner", "mover": "steer"}, WORLD),
    ("input", {"target": "walker", "sequence": 1}, WORLD),
    ("removeTarget", {"name": "walker"}, WORLD),
    ("event", {"kind": "goal"}, WORLD),
    ("setLevel", {"mesh": FLOOR}, WORLD),
    ("setObstacle", {"obstacle": {**BALL, "name": "rock"}}, WORLD),
    ("removeObstacle", {"name": "ball"}, WORLD),
    ("setCamera", {"name": "tv", "params": {"distance": 9}}, OPERATOR),
    ("input", {"camera": "tv", "sequence": 1}, OPERATOR),
    ("setPlayhead", {"camera": "tv", "speed": 0}, OPERATOR),
    ("removeCamera", {"name": "tv"}, OPERATOR),
    ("setPlayback", {}, OPERATOR),
    ("record", {"action": "STOP"}, OPERATOR),
]
# Not possible for anyone: a second hello, an attach by the connection, playback of a live room.
IMPOSSIBLE = {"hello", "attach", "setPlayback"}


@pytest.fixture
def stage(guarded, join, tmp_path):
    """A server that records, and its operator, who has made one of each thing."""
    server = guarded("--record", tmp_path / "logs")
    operator = join(server, "operator")
    operator.ok(setTarget={"name": "walker", "mover": "steer"})
    operator.ok(setObstacle={"obstacle": BALL})
    operator.set_camera("tv", "turntable")
    operator.ok(subscribe={"all": True})
    operator.frame()
    operator.ok(subscribe={})
    return server, operator


def outcome(reply):
    return reply["error"]["code"] if "error" in reply else "done"


def contents(operator):
    """What the requests could change, as (the world, the operator's own things)."""
    room = operator.describe()
    world = [it["name"] for it in room["targets"]], room["obstacles"], room["level"]
    cameras = [(it["name"], it["params"], it["pose"]["driver"]) for it in room["cameras"]]
    return world, (cameras, operator.ask(record={})["recording"]["active"])


def test_the_table_has_every_request_of_the_schema():
    assert {name for name, _, _ in REQUESTS} == set(SCHEMA)


@pytest.mark.parametrize("kind", [JsonClient, BinaryClient])
@pytest.mark.parametrize("role", ROLES)
def test_each_request_on_a_connection(stage, join, role, kind):
    server, operator = stage
    before = contents(operator)
    client = join(server, role, kind)
    assert client.welcome["role"] == role.upper()

    for name, body, roles in REQUESTS:
        allowed = "FAILED_PRECONDITION" if name in IMPOSSIBLE else "done"
        reply = client.ask(**{name: body})
        assert outcome(reply) == (allowed if role in roles else "PERMISSION_DENIED"), (name, reply)

    changed = [old != new for old, new in zip(before, contents(operator), strict=True)]
    assert changed == [role in WORLD, role in OPERATOR]


@pytest.mark.parametrize("attached", [True, False], ids=["attached", "unproven"])
@pytest.mark.parametrize("role", ROLES)
def test_each_request_by_udp(stage, join, cleanup, role, attached):
    server, operator = stage
    before = contents(operator)
    client = join(server, role)
    peer = UdpPeer(client)
    cleanup.callback(peer.close)
    if attached:
        peer.attach()

    for name, body, roles in REQUESTS:
        peer.send({"id": 7, name: body})
        if name in ("ping", "attach"):
            while "id" not in (reply := peer.reply()):
                pass
            assert set(reply) - {"id"} <= ({"pong", "attached"} if attached else {"challenge"})
            continue
        allowed = "done" if name in BY_UDP else "FAILED_PRECONDITION"
        if role == "spectator" and name in OWN_CAMERA_REQUESTS:
            roles = ALL
        reply = client.reply()
        assert outcome(reply) == (allowed if role in roles else "PERMISSION_DENIED"), (name, reply)

    assert (contents(operator)[0] != before[0]) == (role in WORLD)


def test_nothing_but_a_hello_is_taken_before_one_is_accepted(stage, connect):
    server, operator = stage
    before = contents(operator)
    client = connect(server)
    # The token is right, so the role was known before the hello was refused.
    client.refused(hello={"version": 2, "token": TOKENS["operator"]})

    for name, body, _ in REQUESTS[1:]:
        assert "hello first" in client.refused(**{name: body})["message"]

    assert contents(operator) == before


def test_a_spectator_cannot_pass_for_an_operator_by_udp(stage, join, cleanup):
    server, operator = stage
    before = contents(operator)
    peer = UdpPeer(join(server, "spectator"))
    cleanup.callback(peer.close)
    own_number, peer.attach().number = peer.number, operator.welcome["client"]

    peer.send({"targets": {"updates": [{"name": "ghost", "position": [1, 2, 3]}]}})

    peer.number = own_number
    peer.expect_silence()
    assert contents(operator) == before


def test_only_an_operator_controls_the_playback_of_a_log(guarded, join, baked_log):
    server = guarded("play", baked_log, "--paused", command="replay")

    for role in ("spectator", "feeder"):
        client = join(server, role)
        assert client.refused(setPlayback={"paused": False})["code"] == "PERMISSION_DENIED"
        assert client.describe()["playback"]["paused"]
    assert not join(server, "operator").ask(setPlayback={"paused": False})["playback"]["paused"]


def test_a_token_joins_and_sees_only_its_rooms(serve, connect, join, tmp_path):
    entries = {role: {"role": role, "token": TOKENS[role]} for role in ROLES}
    entries["spectator"]["rooms"] = entries["feeder"]["rooms"] = ["final", "semi"]
    server = serve("--tokens", write_tokens(tmp_path / "tokens.toml", **entries))
    operator = join(server, "operator", room="finals")

    def refusal(role, room):
        return connect(server).refused(hello={"version": 1, "token": TOKENS[role], "room": room})

    hidden = refusal("feeder", "finals")
    assert (hidden["code"], hidden["field"]) == ("PERMISSION_DENIED", "room")
    assert hidden == refusal("feeder", "no such room") == refusal("feeder", "")
    unopened = refusal("spectator", "final")
    assert (unopened["code"], "finals" in unopened["message"]) == ("NOT_FOUND", False)
    assert operator.describe()["rooms"] == ["finals", "main"]

    assert join(server, "feeder", room="final").describe()["rooms"] == ["final"]
    assert join(server, "spectator", room="final").describe()["rooms"] == ["final"]
    assert operator.describe()["rooms"] == ["final", "finals", "main"]


def test_a_spectator_opens_no_room_and_is_told_of_a_near_miss(guarded, connect, join):
    server = guarded()

    error = connect(server).refused(
        hello={"version": 1, "token": TOKENS["spectator"], "room": "mian"}
    )

    assert "did you mean 'main'" in error["message"]
    assert join(server, "operator").describe()["rooms"] == ["main"]
