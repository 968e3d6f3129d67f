"""UDP, a datagram at a time: tags, sequence numbers, the address challenge and split frames."""

import os
import subprocess
import sys
from base64 import b64encode
from pathlib import Path

import pytest
from pytest import approx

from binary_client import UdpPeer
from checks import assert_every_tick
from processes import PATIENCE

DATAGRAM_BYTES = 1200
PING = {"ping": {"clientTime": 1}}


@pytest.fixture
def peer(client, cleanup):
    """The UDP side of `client`, not yet attached."""
    peer = UdpPeer(client)
    cleanup.callback(peer.close)
    return peer


@pytest.fixture
def wait_ticks(server, connect):
    """wait_ticks(N) returns once the room has run N more ticks."""
    watcher = connect(server).hello().film("metronome")
    return lambda count: (watcher.catch_up(), watcher.ticks(count))


def place(name):
    return {"targets": {"updates": [{"name": name, "position": [1, 2, 3]}]}}


def target_names(client):
    return [target["name"] for target in client.describe()["targets"]]


def whole_frame(peer, after):
    """The parts of the first whole frame that is newer than the tick `after`.

    A test that is kept waiting overflows its socket, and so loses parts of some.
    """
    parts = []
    for _ in range(PATIENCE * 60):
        part = peer.receive()["frame"]
        parts = [*(each for each in parts if each["tick"] == part["tick"]), part]
        if int(part["tick"]) > after and len(parts) == part.get("parts", 1):
            assert [each.get("part", 0) for each in parts] == list(range(len(parts)))
            return parts
    raise AssertionError("no frame came whole")


def test_targets_go_up_and_a_frame_for_every_tick_comes_down(server, client, peer):
    peer.attach()
    client.set_camera("tv", "follow", target="car", offset=[0, 5, 10])
    client.ok(subscribe={"cameras": ["tv"], "udp": True})

    peer.send(place("car"))
    frames = [peer.receive()["frame"] for _ in range(20)]

    assert frames[0]["poses"][0]["position"] == approx([1, 7, 13])
    assert_every_tick([frame["tick"] for frame in frames], server)
    client.send(PING)
    assert "pong" in client.receive(), "frames came on the connection too"


def test_replies_and_refusals_go_by_the_connection(client, peer):
    peer.attach()

    peer.send({"id": 41, **place("car")})
    peer.send({"id": 42, **place("")})
    peer.send({"id": 43, "removeTarget": {"name": "car"}})

    assert client.reply() == {"id": 41, "ok": {}}
    assert client.reply()["error"]["field"] == "name"
    assert client.reply()["error"]["code"] == "FAILED_PRECONDITION"
    assert target_names(client) == ["car"]
    peer.expect_silence()


@pytest.mark.parametrize("field", ["tag", "sequence", "message", "client"])
def test_a_datagram_altered_after_tagging_is_dropped(server, client, connect, peer, field):
    peer.attach()
    altered = peer.seal(place("ghost"))
    replacements = {
        "tag": altered.tag[:-1] + bytes([altered.tag[-1] ^ 1]),
        "sequence": 1_000_000,  # Were it counted, the real ones would now be too old.
        "message": altered.message.replace(b"ghost", b"ghoul"),
        "client": connect(server).hello().welcome["client"],
    }
    setattr(altered, field, replacements[field])

    peer.send(altered)

    peer.expect_silence()
    assert target_names(client) == []


def test_datagrams_that_are_empty_untagged_or_cut_are_dropped(client, peer):
    peer.attach()
    untagged = peer.seal(place("ghost"))
    untagged.tag = b""

    peer.send(untagged)
    for raw in (b"", b"\xff" * 100, peer.seal(PING).SerializeToString()[:-9]):
        peer.socket.send(raw)

    peer.expect_silence()
    assert target_names(client) == []


def test_an_oversized_datagram_is_refused_on_the_connection(client, peer):
    peer.attach().send({"targets": {"updates": place("ghost")["targets"]["updates"] * 50}})

    assert str(DATAGRAM_BYTES) in client.reply()["error"]["message"]
    assert target_names(client) == []


def test_a_datagram_counts_once_and_may_be_late_but_not_too_late(peer):
    peer.attach()
    peer.sequence = 5000
    for sequence in (5000, 4000):
        datagram = peer.seal({"ping": {"clientTime": sequence}}, sequence)
        peer.send(datagram)
        peer.send(datagram)
        assert peer.reply()["pong"]["clientTime"] == sequence

    peer.send(peer.seal(PING, sequence=3900))

    peer.expect_silence()


def test_a_key_ends_with_its_connection(server, client, connect, peer, wait_ticks):
    peer.attach()
    client.close()
    wait_ticks(3)

    peer.send(place("ghost"))
    wait_ticks(3)

    assert "ghost" not in target_names(connect(server).hello())
    assert not peer.has_mail()


def test_an_unproven_address_gets_only_challenges_smaller_than_it_sent(client, peer, wait_ticks):
    client.film("tv", udp=True)
    wrong_nonce = b64encode(bytes(16)).decode()

    for message in ({"attach": {}}, {"ping": {}}, {"attach": {"nonce": wrong_nonce}}):
        sent = peer.send(message)
        challenge = peer.receive()["challenge"]
        assert peer.sizes_received[-1] <= sent
    wait_ticks(5)
    assert not peer.has_mail()

    peer.send({"attach": challenge})
    assert peer.receive() == {"attached": {}}
    assert "frame" in peer.receive()


def test_a_challenge_proves_only_the_address_that_it_was_sent_to(peer):
    peer.send({"attach": {}})
    challenge = peer.receive()["challenge"]

    peer.change_port()
    peer.send({"attach": challenge})

    assert "challenge" in peer.receive()


def test_the_stream_moves_to_a_new_port_only_once_that_is_proven(client, peer, wait_ticks):
    client.film("tv", udp=True)
    old_socket = peer.attach().socket

    peer.change_port()
    peer.send({"attach": {}})
    challenge = peer.receive()["challenge"]
    wait_ticks(3)
    assert not peer.has_mail()
    peer.send({"attach": challenge})

    assert peer.receive() == {"attached": {}}
    moved_at = int(peer.receive()["frame"]["tick"])
    wait_ticks(3)
    peer.socket = old_socket
    old_ticks = []
    while peer.has_mail():
        old_ticks.append(int(peer.receive()["frame"]["tick"]))
    assert len(old_ticks) >= 3
    assert old_ticks[-1] < moved_at


def test_a_wildcard_server_answers_from_the_address_that_was_asked():
    isolated = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && "$@"', "-"]
    if subprocess.run([*isolated, "true"], check=False).returncode != 0:
        pytest.skip("cannot make a network namespace")

    check = subprocess.run(
        [*isolated, sys.executable, Path(__file__).with_name("wildcard_check.py")],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
        timeout=3 * PATIENCE,
        check=False,
    )

    assert (check.returncode, check.stdout) == (0, "tv\n"), check.stderr


def test_a_growing_subscription_is_split_with_no_pose_lost(client, peer):
    peer.attach()
    client.place("hero", [0, 0, 0])
    client.ok(subscribe={"all": True, "udp": True})
    names = []

    for number in range(30):
        names.append(f"{number:02}".ljust(2 + 4 * number, "x"))
        client.set_camera(names[-1], "follow", target="hero", delay=0)
        parts = whole_frame(peer, after=int(client.describe()["tick"]))
        assert [pose["camera"] for part in parts for pose in part["poses"]] == names

    assert len(parts) > 4
    assert max(peer.sizes_received) <= DATAGRAM_BYTES


def test_a_pose_with_too_many_targets_is_repeated_until_all_are_sent(client, peer):
    peer.attach()
    names = [f"extra {number:03}" for number in range(100)]
    client.ok(targets={"updates": [{"name": name, "position": [1, 2, 3]} for name in names]})
    client.film("tv", udp=True, targets=True)

    parts = whole_frame(peer, after=int(client.describe()["tick"]))

    poses = [pose for part in parts for pose in part["poses"]]
    assert all(pose["position"] == approx([0, 5, 10]) for pose in poses)
    assert [target["name"] for pose in poses for target in pose["targets"]] == [*names, "hero"]
    assert max(peer.sizes_received) <= DATAGRAM_BYTES
