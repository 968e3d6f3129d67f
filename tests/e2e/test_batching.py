"""Subscriptions that ask for fewer packets, on each transport. tests/service has their timing."""

import pytest

from binary_client import BinaryClient, UdpPeer
from json_client import JsonClient

DATAGRAM_BYTES = 1200


def unrolled(frames):
    return [each for frame in frames for each in (*frame["earlier"], frame)]


def ticks_of(frames):
    return [int(frame["tick"]) for frame in unrolled(frames)]


@pytest.fixture
def by_udp(client, cleanup):
    """by_udp(CAMERA..., **subscription) is an attached peer that is sent those cameras."""

    def subscribe(*cameras, **subscription):
        peer = UdpPeer(client).attach()
        cleanup.callback(peer.close)
        client.film(*cameras, udp=True, **subscription)
        return peer

    return subscribe


@pytest.mark.parametrize("kind", [JsonClient, BinaryClient])
def test_batches_hold_the_frames_that_another_client_gets_one_by_one(server, connect, kind):
    single = connect(server, kind).hello()
    single.ok(
        setTarget={"name": "car", "mover": "path", "params": {"points": [[0, 0, 0], [90, 0, 0]]}}
    )
    single.set_camera("tv", "chase", target="car", delay=0)
    single.ok(subscribe={"cameras": ["tv"]})
    batched = connect(server, kind).hello()
    batched.ok(subscribe={"cameras": ["tv"], "batchTime": 0.1})

    batches = [batched.frame() for _ in range(6)]
    assert [len(batch["earlier"]) for batch in batches[2:]] == [6] * 4
    for frame in unrolled(batches):
        expected = single.frame(lambda other, tick=frame["tick"]: other["tick"] == tick)
        assert frame["poses"] == expected["poses"]
    ticks = ticks_of(batches)
    assert ticks == list(range(ticks[0], ticks[-1] + 1))


def test_a_pose_rate_is_rounded_up_to_whole_ticks(client):
    client.film("tv", poseRate=25, batchTime=0.1)
    ticks = ticks_of([client.frame() for _ in range(4)])
    assert ticks == list(range(ticks[0], ticks[-1] + 1, 2))


@pytest.mark.parametrize("cameras", [["tv"], ["one", "two"], ["c" * 128]])
def test_a_batch_by_udp_is_as_long_as_one_datagram_allows(by_udp, cameras):
    peer = by_udp(*cameras, batchTime=1)
    batches = [peer.receive()["frame"] for _ in range(6)]
    ticks = ticks_of(batches)
    assert ticks == list(range(ticks[0], ticks[-1] + 1))
    frames, size = 1 + len(batches[-1]["earlier"]), peer.sizes_received[-1]
    assert size <= DATAGRAM_BYTES < size * (frames + 1) / frames


def test_frames_that_outgrow_a_datagram_follow_those_that_were_waiting(client, by_udp):
    peer = by_udp("tv", batchTime=1, targets=True)
    frames = [peer.receive()["frame"] for _ in range(2)]
    crowd = [{"name": f"extra{index}", "position": [index, 0, 0]} for index in range(40)]
    client.ok(targets={"updates": crowd})
    while not frames[-1].get("part"):
        frames.append(peer.receive()["frame"])
    ticks = ticks_of(frames[:-1])
    assert ticks == list(range(ticks[0], ticks[-1] + 1))
    assert max(peer.sizes_received) <= DATAGRAM_BYTES


def test_a_relay_batches_too(deployment):
    deployment.origin()
    spectator = deployment.watch(deployment.relay(), "tv", batchTime=0.1)
    batches = [spectator.frame() for _ in range(5)]
    assert [len(batch["earlier"]) for batch in batches[3:]] == [6, 6]
