"""`serve --threads`: clients reach their room on any thread, and the server is still one server."""

import json
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from binary_client import BinaryClient, UdpPeer
from checks import assert_every_tick
from http_client import BinaryWebSocket, HttpClient, TextWebSocket
from json_client import JsonClient
from metrics import scrape
from processes import output, run
from relays import eventually
from tokens import TOKENS, write_tokens

THREADS = ("--threads", 2)


@pytest.fixture
def server(serve):
    return serve(*THREADS)


def threads_of(http, *rooms):
    """Which thread the metrics show each room on."""

    def found(samples):
        return dict(re.findall(r'cameras{room="(\w+)",thread="(\d+)"}', " ".join(samples)))

    return found(scrape(http, lambda samples: set(found(samples)) == set(rooms)))


def test_rooms_go_to_the_thread_that_has_fewest(server, connect):
    http = connect(server, HttpClient)
    clients = {room: connect(server).hello(room=room) for room in "abc"}
    assert threads_of(http, "main", *"abc") == {"main": "1", "a": "2", "b": "1", "c": "2"}
    assert clients["a"].describe()["rooms"] == ["a", "b", "c", "main"]

    clients["a"].close()
    threads_of(http, "main", *"bc")
    connect(server).hello(room="d")
    assert threads_of(http, "main", *"bcd")["d"] == "2"
    assert http.fetch("/readyz").status == 200


@pytest.mark.parametrize("kind", [JsonClient, BinaryClient, TextWebSocket, BinaryWebSocket])
@pytest.mark.parametrize("secure", [False, True], ids=["plain", "tls"])
def test_requests_sent_behind_the_hello_move_with_it(
    serve, connect, authority, certificate, kind, secure
):
    server = serve(*THREADS, *certificate.flags)
    client = connect(server, kind, tls=authority.context() if secure else None)
    camera = {"name": "tv", "rig": "fly"}
    requests = [{"hello": {"version": 1, "room": "a"}}, {"setCamera": camera}]
    requests.append({"subscribe": {"cameras": ["tv"]}})
    client.send_bytes(b"".join(client.encode({"id": n, **body}) for n, body in enumerate(requests)))
    replies = [client.reply() for _ in requests]
    assert "welcome" in replies[0]
    assert replies[1:] == [{"id": 1, "ok": {}}, {"id": 2, "ok": {}}]
    assert_every_tick(client.ticks(5), server)


@pytest.mark.parametrize("padding", [0, 10_000], ids=["short", "long"])
def test_a_hello_that_ends_the_input_is_answered(server, connect, padding):
    client = connect(server)
    client.send_bytes(b'{"hello":{"version":1' + b" " * padding + b"}}")
    client.socket.shutdown(socket.SHUT_WR)
    assert "welcome" in client.receive()
    assert client.receive() is None


def test_datagrams_reach_their_clients_thread(server, connect, cleanup):
    for room in ("main", "a"):
        client = connect(server).hello(room=room)
        peer = UdpPeer(client).attach()
        cleanup.callback(peer.close)
        client.film("tv", udp=True)
        assert peer.receive()["frame"]["poses"][0]["camera"] == "tv"
        peer.send({"id": 9, "targets": {"updates": [{"name": room, "position": [1, 2, 3]}]}})
        assert client.reply() == {"id": 9, "ok": {}}
        assert {target["name"] for target in client.describe()["targets"]} == {"hero", room}


def test_clients_who_race_to_open_and_close_rooms_find_each_other(server):
    def visit(number):
        room = f"room{number // 4 % 3}"
        first, second = JsonClient(server.port), JsonClient(server.port)
        try:
            first.hello(room=room).set_camera(f"of{number}", "fly")
            cameras = second.hello(room=room).describe()["cameras"]
            assert f"of{number}" in [camera["name"] for camera in cameras]
            second.ok(removeCamera={"name": f"of{number}"})
        finally:
            first.close()
            second.close()

    with ThreadPoolExecutor(6) as visitors:
        list(visitors.map(visit, range(120)))


def test_refused_hellos_are_counted_across_threads(server, connect):
    connect(server).hello(room="a")
    client = connect(server)
    for room in ("main", "a", "main"):
        assert client.refused(hello={"version": 99, "room": room})["field"] == "version"
    assert client.reply()["error"]["limit"] == "failed_hellos"


def test_limits_are_for_all_threads_together(guarded, join, connect):
    limits = ("rooms=2", "own_cameras=1", "level_bytes=1KiB", "connections=5")
    server = guarded(*THREADS, "--spectator-cameras", 1, *(f"--limit={each}" for each in limits))
    crew = [join(server, "operator", room=room) for room in ("main", "a")]
    fans = [join(server, "spectator", room=room) for room in ("main", "a")]
    late = connect(server)
    hello = {"version": 1, "token": TOKENS["operator"], "room": "b"}
    assert late.refused(hello=hello)["limit"] == "rooms"

    level = {"mesh": {"vertices": list(range(75)), "triangles": [0, 1, 2]}}
    crew[0].ok(setLevel=level)
    assert crew[1].refused(setLevel=level)["limit"] == "level_bytes"
    crew[0].ok(setLevel={"mesh": {"vertices": list(range(9)), "triangles": [0, 1, 2]}})
    fans[1].refused(setCamera={"name": "mine", "rig": "none"})
    fans[0].set_camera("mine", "fly")
    assert fans[1].refused(setCamera={"name": "mine", "rig": "fly"})["limit"] == "own_cameras"
    extra = connect(server)
    extra.send({"hello": {"version": 1, "token": TOKENS["spectator"]}})
    assert extra.reply()["error"]["limit"] == "connections"

    fans[0].close()
    eventually(lambda: "ok" in fans[1].ask(setCamera={"name": "mine", "rig": "fly"}))
    join(server, "spectator")


def test_a_withdrawn_token_is_turned_out_of_every_thread(guarded, join):
    server = guarded(*THREADS)
    feeders = [join(server, "feeder", room=room) for room in ("main", "a")]
    write_tokens(server.token_file, desk={"role": "operator", "token": TOKENS["operator"]})
    server.send_signal(signal.SIGHUP)
    for feeder in feeders:
        assert feeder.reply()["error"]["code"] == "UNAUTHENTICATED"
    join(server, "operator", room="a")


def test_every_threads_clients_are_told_of_a_stop_and_its_rooms_resume(serve, connect, tmp_path):
    arguments = (*THREADS, "--record", tmp_path, "--resume")
    server = serve(*arguments)
    clients = [connect(server).hello(room=room).film(f"of_{room}") for room in ("main", "a", "b")]
    for client in clients:
        client.frame()
    server.send_signal(signal.SIGTERM)
    for client in clients:
        assert client.reply()["error"]["code"] == "UNAVAILABLE"
        client.close()
    server.stop()
    logs = list(tmp_path.glob("*.mcap"))
    assert len(logs) == 3
    for log in logs:
        output("replay", "verify", log)

    server = serve(*arguments)
    for room in ("b", "main", "a"):
        (camera,) = connect(server).hello(room=room).describe()["cameras"]
        assert camera["name"] == f"of_{room}"


def test_a_scene_that_is_added_at_a_restart_is_resumed_at_the_next(serve, connect, tmp_path):
    arguments = (*THREADS, "--record", tmp_path, "--resume")
    scene = tmp_path / "news.toml"
    scene.write_text('[room]\nname = "news"\n')
    server = serve(*arguments)
    with closing(JsonClient(server.port)) as visitor:
        visitor.hello(room="a")
        eventually(lambda: list(tmp_path.glob("a-*.mcap")))
    server.stop()
    server = serve(scene, *arguments)
    with closing(JsonClient(server.port)) as editor:
        editor.hello(room="news").film("desk").frame()
    server.stop()
    (camera,) = connect(serve(scene, *arguments)).hello(room="news").describe()["cameras"]
    assert camera["name"] == "desk"


def test_each_thread_publishes_its_rooms_and_answers_for_them(deployment):
    origin = deployment.origin(*THREADS)
    deployment.join(origin, room="a").film("near")
    relay = deployment.relay()
    for room, camera in (("main", "tv"), ("a", "near")):
        relay.stderr.wait_for(f"relaying room '{room}'")
        spectator = deployment.join(relay, room=room)
        spectator.ok(subscribe={"cameras": [camera], "allowMissing": True})
        assert spectator.pose()["camera"] == camera
        assert camera in json.dumps(spectator.describe()["cameras"])


def test_a_crew_on_another_thread_counts_for_stopping_when_idle(serve, connect):
    server = serve(*THREADS, "--stop-when-idle", 0.3)
    client = connect(server).hello(room="a").film("tv")
    client.ticks(45)
    client.close()
    assert server.wait() == 0


@pytest.mark.parametrize("count", ["0", "257", "-1", "two"])
def test_a_bad_count_is_wrong_usage(count):
    refused = run("serve", "--threads", count)
    assert refused.returncode == 2
    assert "--threads" in refused.stderr
