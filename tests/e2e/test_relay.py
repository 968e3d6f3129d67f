"""What spectators get from a relay, beside what they get from its origin."""

import time
from contextlib import closing
from itertools import islice

import pytest
from pytest import approx

from binary_client import BinaryClient, UdpPeer, serialize
from http_client import BinaryWebSocket, HttpClient, TextWebSocket
from json_client import JsonClient
from nats import NatsClient
from relays import eventually, token_of
from tokens import TOKENS, write_tokens

RELAY = "camrig relay"
AWKWARD = "a.b *>\\é%20"


def frames_by_tick(next_frame, count, after):
    frames = (frame for frame in iter(next_frame, None) if int(frame["tick"]) > after)
    return {frame["tick"]: frame for frame in islice(frames, count)}


def assert_same_frames(origin, *others):
    """Each argument returns frames. A relay may be some ticks behind the origin."""
    began = int(origin()["tick"])
    theirs = [frames_by_tick(next_frame, 20, began) for next_frame in others]
    last = max(int(tick) for frames in theirs for tick in frames)
    truth = {}
    while int((frame := origin())["tick"]) <= last:
        truth[frame["tick"]] = frame
    for frames in theirs:
        assert frames == {tick: truth[tick] for tick in frames}


@pytest.mark.parametrize("frame", ["gltf", "unreal", "source"])
def test_spectators_on_two_relays_get_the_origins_very_frames(deployment, frame):
    origin = deployment.origin()
    servers = [origin, deployment.relay(), deployment.relay()]
    box = {"name": "crate", "shape": "BOX", "position": [3, 1, 2], "size": [1, 2, 3]}
    deployment.join(origin).ok(setObstacle={"obstacle": box})
    clients = [deployment.join(server, frame=frame) for server in servers]

    for client in clients:
        client.ok(subscribe={"cameras": ["live", "tv"], "targets": True})
        seen = client.frame(lambda frame: len(frame["poses"]) == 2)["poses"][0]
        assert [target["name"] for target in seen["targets"]] == ["hero"]

    assert_same_frames(*(client.frame for client in clients))
    assert clients[1].pose(lambda pose: any(pose["angularVelocity"]) and pose["obstacles"])


@pytest.mark.parametrize(
    "kind", [JsonClient, BinaryClient, TextWebSocket, BinaryWebSocket, UdpPeer]
)
def test_every_transport_carries_them(deployment, cleanup, kind):
    origin = deployment.origin()
    by_udp = kind is UdpPeer
    truth, client = (
        deployment.join(server, BinaryClient if by_udp else kind)
        for server in (origin, deployment.relay())
    )
    truth.ok(subscribe={"all": True})
    truth.frame()
    client.ok(subscribe={"all": True, "udp": by_udp})

    if by_udp:
        peer = cleanup.enter_context(closing(UdpPeer(client))).attach()
        assert_same_frames(truth.frame, lambda: peer.receive()["frame"])
    else:
        assert_same_frames(truth.frame, client.frame)


def test_a_relay_subscribes_only_to_what_is_watched(deployment):
    deployment.origin()
    relay = deployment.relay()

    def listens_to(*expected):
        subjects = deployment.nats.subjects_of(RELAY)
        return {s for s in subjects if ".answer." not in s} == {"camrig.room.*", *expected}

    assert listens_to()
    one = deployment.watch(relay, "tv", "never", allowMissing=True)
    two = deployment.watch(relay, "tv", "wide")
    eventually(
        lambda: listens_to("camrig.tick.main", "camrig.pose.main.tv", "camrig.pose.main.wide")
    )
    two.ok(subscribe={"all": True})
    eventually(lambda: listens_to("camrig.tick.main", "camrig.pose.main.*"))
    two.close()
    eventually(lambda: listens_to("camrig.tick.main", "camrig.pose.main.tv"))
    one.ok(subscribe={})
    eventually(listens_to)


def test_each_pose_is_published_once_however_many_watch(deployment, connect):
    deployment.origin()
    for relay in (deployment.relay(), deployment.relay()):
        deployment.watch(relay, "tv")
        deployment.watch(relay, all=True)
    listener = connect(deployment.nats, NatsClient).subscribe("camrig.>")
    subjects = (listener.receive()[0] for _ in range(200))
    ticks = " ".join(s for s in subjects if s != "camrig.room.main").split("camrig.tick.main")

    expected = [f"camrig.pose.main.{camera}" for camera in ("live", "tv", "wide")]
    assert all(tick.split() == expected for tick in ticks[1:-1])
    assert len(ticks) > 40


def test_names_stay_within_their_token_of_a_subject(deployment):
    origin = deployment.origin()
    relay = deployment.relay()
    deployment.join(origin, room=AWKWARD).film("*", ">", "other")
    relay.stderr.wait_for("relaying room 'a.b")
    client = deployment.join(relay, room=AWKWARD)
    eventually(lambda: "ok" in client.ask(subscribe={"cameras": ["*", ">"]}))

    assert [pose["camera"] for pose in client.frame()["poses"]] == ["*", ">"]
    poses = {s for s in deployment.nats.subjects_of(RELAY) if ".pose." in s}
    assert poses == {f"camrig.pose.{token_of(AWKWARD)}.{camera}" for camera in ("%2A", "%3E")}


def test_cameras_come_and_go(deployment):
    origin = deployment.origin()
    crew = deployment.join(origin)
    client = deployment.join(deployment.relay())
    error = client.refused(subscribe={"cameras": ["wdie"]})
    assert (error["code"], "did you mean 'wide'" in error["message"]) == ("NOT_FOUND", True)
    client.ok(subscribe={"cameras": ["new", "tv"], "allowMissing": True})

    crew.set_camera("new", "turntable")
    client.frame(lambda frame: [pose["camera"] for pose in frame["poses"]] == ["new", "tv"])
    crew.ok(removeCamera={"name": "tv"})
    client.frame(lambda frame: [pose["camera"] for pose in frame["poses"]] == ["new"])


@pytest.mark.parametrize("kind", [JsonClient, BinaryClient])
def test_reads_are_answered_as_by_the_origin(deployment, kind):
    origin = deployment.origin()
    truth = deployment.join(origin, kind, frame="unity")
    client = deployment.join(deployment.relay(), kind, frame="unity")
    assert client.ask(getLevel={}) == truth.ask(getLevel={})
    for part in range(5):
        vertices = [n for x in range(5000) for n in (x, 0, part, x, 1, part, x + 0.5, 0, part)]
        mesh = {"vertices": vertices, "triangles": list(range(15000))}
        truth.ok(setLevel={"mesh": mesh, "more": part < 4})
    for event in ("goal", "foul"):
        truth.ok(event={"kind": event, "subject": "hero", "position": [1, 2, 3]})
        truth.ok(subscribe={"cameras": ["live"]})
        truth.catch_up()

    eventually(lambda: client.ask(getLevel={})["levelPart"]["parts"] > 1)
    parts = truth.ask(getLevel={})["levelPart"]["parts"]
    for part in (0, parts - 1, parts):
        eventually(
            lambda p=part: client.ask(getLevel={"part": p}) == truth.ask(getLevel={"part": p})
        )
    ours, theirs = (each.ask(describe={})["description"] for each in (client, truth))
    for field in ("room", "rooms", "tickRate", "rigs", "level", "history"):
        assert ours[field] == theirs[field]
    assert [(c["name"], c["params"]) for c in ours["cameras"]] == [
        (c["name"], c["params"]) for c in theirs["cameras"]
    ]
    events = eventually(lambda: (e := truth.ask(getTimeline={})["timeline"]["events"])[1:] and e)
    eventually(lambda: client.ask(getTimeline={})["timeline"]["events"] == events)
    later = client.ask(getTimeline={"camera": "tv", "from": events[1]["time"]})["timeline"]
    assert (later["events"], later["cuts"]) == (events[1:], [])
    assert client.refused(getTimeline={"camera": "none"})["code"] == "NOT_FOUND"
    now = [each.ask(ping={})["pong"]["roomTime"] for each in (truth, client, truth)]
    assert now[0] - 0.5 < now[1] <= now[2]


def test_a_crowds_questions_reach_the_origin_as_one(deployment, connect):
    deployment.origin()
    relay = deployment.relay()
    crowd = [deployment.join(relay) for _ in range(40)]
    listener = connect(deployment.nats, NatsClient).subscribe("camrig.*.*")
    listener.receive()

    began = time.monotonic()
    with deployment.nats.paused():
        for number, client in enumerate(crowd):
            client.send({"getTimeline": {"from": number}})
        crowd[0].send({"ping": {}})
        deployment.join(relay).ask(ping={})
    assert all("timeline" in client.reply() for client in crowd)
    assert "pong" in crowd[0].reply()
    took = time.monotonic() - began

    subjects = [listener.receive()[0] for _ in range(60)]
    # It is asked again if NATS was paused for long, or once the answer is 0.25 s old.
    assert 1 <= sum(".ask." in subject for subject in subjects) <= 1 + 4 * took


def test_a_question_that_is_repeated_while_it_waits_is_answered_once(deployment, connect):
    origin = deployment.origin()
    (subject,) = eventually(lambda: deployment.nats.subjects_of("camrig origin"))
    asker = connect(deployment.nats, NatsClient).subscribe("camrig.answer.*")
    read = serialize({"getTimeline": {}})

    def ask(relay):
        """A `Question`, written out, with the id 0."""
        about = b"\x0a\x04main\x1a\x04gltf\x12" + bytes([len(read)]) + read
        asker.publish(subject, about + b"\x21" + relay.to_bytes(8, "little"))

    # Enough others that the origin must pace its answers.
    others, repeated, last = range(1, 1500), 2000, 2001
    with origin.paused():
        for relay in (*others, *[repeated] * 20, last):
            ask(relay)

    answered = []
    while last not in answered[-1:]:
        answered.append(int(asker.receive()[0].rpartition(".")[2], 16))
    assert answered == [*others, repeated, last]


def test_it_keeps_the_origins_delay_and_its_own_tokens(deployment, connect, tmp_path):
    tokens = ("--tokens", write_tokens(tmp_path / "tokens.toml"))
    origin = deployment.origin("--spectator-delay", 0.4, "--spectator-cameras", 1, *tokens)
    relay = deployment.relay(*tokens)
    listener = connect(deployment.nats, NatsClient).subscribe("camrig.pose.>")
    assert connect(relay).refused(hello={"version": 1})["code"] == "UNAUTHENTICATED"
    truth = deployment.join(origin, token=TOKENS["spectator"])
    client = deployment.join(relay, token=TOKENS["operator"])

    welcome = client.welcome
    assert (welcome["relay"], truth.welcome["relay"]) == (True, False)
    assert (welcome["role"], welcome["spectatorDelay"], welcome["spectatorCameras"]) == (
        "SPECTATOR",
        0.4,
        0,
    )
    asked = {"cameras": ["live"], "allowMissing": True}
    assert client.refused(subscribe=asked) == truth.refused(subscribe=asked)
    assert [camera["name"] for camera in client.describe()["cameras"]] == ["tv", "wide"]
    for each in (truth, client):
        each.ok(subscribe={"all": True})
        frame = each.frame(lambda frame: len(frame["poses"]) == 2)
    assert int(frame["tick"]) / 60 - frame["poses"][0]["time"] == approx(0.6)
    assert_same_frames(truth.frame, client.frame)
    assert {listener.receive()[0] for _ in range(30)} == {
        "camrig.pose.main.tv",
        "camrig.pose.main.wide",
    }

    deployment.join(origin, token=TOKENS["operator"]).set_camera("tv", delay=0.3)
    client.frame(lambda frame: [pose["camera"] for pose in frame["poses"]] == ["wide"])
    assert "0.3 s" in client.refused(subscribe={"cameras": ["tv"]})["message"]
    bearer = {"Authorization": f"Bearer {TOKENS['operator']}", "Forwarded": "for=192.0.2.1"}
    assert b"camrig_nats_connected 1" in connect(relay, HttpClient).fetch("/metrics", bearer).body


@pytest.mark.parametrize(
    "request_",
    [
        {"setCamera": {"name": "mine", "rig": "orbit"}},
        {"input": {"camera": "tv", "sequence": 1}},
        {"targets": {"updates": [{"name": "hero", "position": [0, 0, 0]}]}},
        {"setLevel": {}},
        {"record": {"action": "START"}},
    ],
    ids=lambda request: next(iter(request)),
)
def test_it_is_read_only(deployment, request_):
    deployment.origin()
    error = deployment.join(deployment.relay()).refused(**request_)
    assert (error["code"], "to its origin" in error["message"]) == ("PERMISSION_DENIED", True)


def test_prefixes_keep_deployments_apart_and_a_clash_is_reported(deployment):
    first = deployment.origin()
    other = deployment.start("serve", "--publish", deployment.nats.url, "--nats-prefix", "cup.2")
    deployment.join(other).film("cup")
    usual, apart = deployment.relay(), deployment.relay("--nats-prefix", "cup.2")
    assert deployment.watch(apart, all=True).pose()["camera"] == "cup"

    client = deployment.watch(usual, "tv")
    deployment.start("serve", "--publish", deployment.nats.url)
    usual.stderr.wait_for("more than one origin has a room 'main'")
    client.catch_up()
    first.stop()
    usual.stderr.wait_for("now comes from another of its origins")


def test_a_room_that_nobody_publishes_is_refused_with_the_likely_causes(deployment, connect):
    relay = deployment.start("relay", deployment.nats.url)
    error = connect(relay).refused(hello={"version": 1})
    assert (error["code"], "--nats-prefix" in error["message"]) == ("NOT_FOUND", True)


def test_a_log_that_is_played_is_relayed_too(deployment, baked_log):
    origin = deployment.start(
        "replay", "play", baked_log, "--loop", "--publish", deployment.nats.url
    )
    relay = deployment.relay()
    truth, client = (deployment.watch(server, all=True) for server in (origin, relay))
    assert_same_frames(truth.frame, client.frame)


def test_a_played_logs_room_name_comes_and_goes_with_its_origin(deployment, tmp_path):
    deployment.scene.write_text('[room]\nname = "final"\n[cameras.tv]\nrig = "turntable"\n')
    recorded = deployment.start("serve", deployment.scene, "--record", tmp_path)
    watcher = deployment.join(recorded, room="final")
    watcher.ok(subscribe={"all": True})
    watcher.ticks(5)
    watcher.close()
    recorded.stop()
    (log,) = tmp_path.glob("final*.mcap")
    play = ("replay", "play", log, "--loop", "--publish", deployment.nats.url)
    first = deployment.start("serve", "--publish", deployment.nats.url)
    relay = deployment.relay()

    def is_known():
        with closing(JsonClient(relay.port)) as client:
            return "welcome" in client.ask(hello={"version": 1, "room": "final"})

    first.stop()
    playing = deployment.start(*play)
    eventually(is_known)
    assert deployment.join(relay, room="final").describe()["room"] == "main"
    playing.stop()
    deployment.origin()
    relay.stderr.wait_for("relaying room 'final'")
    assert deployment.join(relay, room="final").describe()["room"] == "final"
