"""A client that is over a rate is slowed and told, and takes nothing from the others."""

import re
import select
import time
from contextlib import closing
from itertools import pairwise
from statistics import median

import pytest

from binary_client import BinaryClient, UdpPeer
from checks import assert_every_tick
from exhaustion import FULL_SIZE, assert_names, assert_well, flooding, limits_met, next_error
from json_client import JsonClient
from namespace import V4, in_namespace
from processes import run
from tables import write_track
from tokens import TOKENS

BURST_SECONDS = 2
PING = {"ping": {}}
DESCRIBE = b'{"describe":{}}\n'


def fly_cameras(count):
    return ({"setCamera": {"name": f"c{number}", "rig": "fly"}} for number in range(count))


@pytest.mark.parametrize(
    ("name", "role"), [("message_rate", "feeder"), ("spectator_message_rate", "spectator")]
)
def test_message_rate(limited, join, name, role):
    server, rate = limited(name, 50)
    client, other = join(server, role, BinaryClient), join(server, role)
    # It has no answer, so the server is not held back by how fast this test reads.
    silent = client.encode({"subscribe": {}})

    with flooding(client, silent * rate, 10 * BURST_SECONDS):
        assert_names(client.reply()["error"], name)
        assert "pong" in other.ask(**PING)
        assert_well(server)


@pytest.mark.parametrize(
    ("name", "role"), [("byte_rate", "feeder"), ("spectator_byte_rate", "spectator")]
)
def test_byte_rate_counts_what_is_no_message_too(limited, join, name, role):
    server, rate = limited(name, 4096)
    client, other = join(server, role), join(server, role)
    block = (b" " * 4095 + b"\n") * min(rate // 4096, 64)

    began = time.monotonic()
    for count in range(1, 10 * BURST_SECONDS * rate // len(block) + 1):
        client.send_bytes(block)
        if select.select([client.socket], [], [], 0)[0]:
            break
        if FULL_SIZE and count * len(block) < rate * (time.monotonic() - began - BURST_SECONDS):
            pytest.skip("this machine cannot send and read that fast")

    assert_names(client.reply()["error"], name)
    assert "pong" in other.ask(**PING)
    assert_well(server)


@pytest.mark.parametrize(
    ("name", "role"), [("cpu_share", "feeder"), ("spectator_cpu_share", "spectator")]
)
def test_cpu_share(limited, join, name, role):
    server, share = limited(name, 0.005)
    if share == 1:
        pytest.skip("one client cannot use more than a core")
    client, other = join(server, role), join(server, role)

    with flooding(client, DESCRIBE, 10000):
        assert_names(next_error(client)[0], name)
        assert "pong" in other.ask(**PING)


@in_namespace
def test_an_address_with_dear_frames_is_told_and_the_others_miss_none(guarded, join, connect):
    server = guarded(
        "--host", "::", "--limit", "address_cpu_share=0.005", "--limit", "spectator_cpu_share=1"
    )
    operator = join(server, "operator").film(*(f"camera {number}" for number in range(200)))
    operator.ok(subscribe={})
    greedy, modest = (connect(server, host=V4).hello(token=TOKENS["spectator"]) for _ in "12")
    modest.ok(subscribe={"cameras": ["camera 0"]})

    greedy.ok(subscribe={"all": True, "targets": True})

    error = greedy.reply()["error"]
    assert_names(error, "address_cpu_share")
    assert "fewer frames" in error["message"]
    ticks = greedy.ticks(5)
    assert ticks[-1] - ticks[0] > 4
    assert_every_tick(modest.ticks(20), server)


def test_others_are_served_while_a_long_reply_is_written(server, connect):
    asker, other = connect(server).hello(tickRate=1, room="slow"), connect(server).hello()
    assert not any(limits_met(asker, fly_cameras(500)))

    asker.send_bytes(b'{"ping":{}}\n' + DESCRIBE + b'{"ping":{}}\n')
    assert "pong" in asker.reply()
    pongs = 0
    while not select.select([asker.socket], [], [], 0)[0]:
        pongs += "pong" in other.ask(**PING)

    assert pongs >= 3
    assert len(asker.reply()["description"]["cameras"]) == 500
    assert "pong" in asker.reply()


def test_an_overloaded_room_gets_several_ticks_between_dear_requests(serve, connect):
    # One tick of this room is a room's whole turn, and describing it takes several ticks.
    server = serve("--limit", "unread_bytes=1GiB")
    client = connect(server, BinaryClient).hello(room="fast", tickRate=1000)
    assert not any(limits_met(connect(server).hello(room="fast"), fly_cameras(3000)))
    count = 10

    client.send_bytes(client.encode({"describe": {}}) * count)

    ticks = [client.receive_message().description.tick for _ in range(count)]
    assert median(later - earlier for earlier, later in pairwise(ticks)) > 2


def test_a_slowed_client_keeps_to_its_rate_is_told_once_and_loses_nothing(guarded, join):
    rate, count = 20, 55
    server = guarded("--limit", f"message_rate={rate}")
    began = time.monotonic()
    client = join(server, "feeder", BinaryClient)

    client.send_bytes(b"".join(client.encode({"id": number, **PING}) for number in range(count)))
    replies = [client.reply() for _ in range(count + 1)]

    assert [reply["id"] for reply in replies if "pong" in reply] == list(range(count))
    assert time.monotonic() - began >= (count - 1) / rate - BURST_SECONDS


def test_feed_says_that_it_was_slowed_and_succeeds(serve, tmp_path):
    server = serve("--limit", "message_rate=20")
    track = write_track(tmp_path / "line.csv", 1.8, hero=lambda t: (t, 0, 0))

    fed = run("feed", track, "--speed", 100, "--server", server.address)

    assert fed.returncode == 0, fed.stderr
    assert re.search(r"slowed: .*\(message_rate\)", fed.stderr)


def test_datagrams_over_the_rate_are_dropped_and_forged_ones_do_not_count(guarded, join, cleanup):
    rate = 10
    server = guarded("--limit", f"spectator_message_rate={rate}")
    client = join(server, "spectator")
    peer = cleanup.enter_context(closing(UdpPeer(client)))
    forged = peer.seal(PING)
    forged.tag = bytes(32)
    for _ in range(10 * rate):
        peer.send(forged)
    began = time.monotonic()
    peer.attach()

    for _ in range(10 * rate):
        peer.send(PING)

    assert_names(client.reply()["error"], "spectator_message_rate")
    assert "pong" in client.ask(**PING)
    pongs = 0
    while peer.has_mail():
        pongs += "pong" in peer.receive()
    assert rate * BURST_SECONDS - 2 <= pongs <= rate * (BURST_SECONDS + time.monotonic() - began)


def test_a_quiet_client_goes_ahead_of_many_with_a_backlog(server, connect):
    quiet = connect(server).hello()
    crowd = [connect(server).hello() for _ in range(20)]
    each = 100

    # Each request adds a camera, so that a description tells how many went before it.
    with server.paused():
        for first, client in enumerate(crowd):
            names = (f"{first}.{n}" for n in range(each))
            requests = (client.encode({"setCamera": {"name": n, "rig": "fly"}}) for n in names)
            client.send_bytes(b"".join(requests))
        quiet.send({"describe": {"skipCatalogue": True}})

    assert len(quiet.reply()["description"]["cameras"]) < len(crowd) * each / 2


def test_ticks_run_between_the_requests_of_many_connections(server, connect):
    crowd = [connect(server).hello(room="fast", tickRate=1000) for _ in range(16)]
    assert not any(limits_met(crowd[0], fly_cameras(200)))

    with server.paused():
        for client in crowd:
            client.send_bytes(DESCRIBE)

    assert len({client.reply()["description"]["tick"] for client in crowd}) >= 4


def test_others_are_served_while_a_long_message_is_decoded(server, connect):
    sender, other = connect(server).hello(), connect(server).hello()
    corners = b"0," * 60000
    long = b'{"setCamera":{"name":"tv","rig":"fly","params":{"position":[' + corners + b"0]}}}"

    # Its last byte completes it. Were it decoded in turn, the pings would all come after it.
    sender.send_bytes(b'{"ping":{}}\n' + long)
    assert "pong" in sender.reply()
    time.sleep(0.2)
    sender.send_bytes(b'\n{"ping":{}}\n')
    pongs = 0
    while not select.select([sender.socket], [], [], 0)[0]:
        pongs += "pong" in other.ask(**PING)

    assert pongs >= 3
    assert sender.reply()["error"]["field"] == "position"
    assert "pong" in sender.reply()


def test_a_flood_of_one_log_line_is_counted_and_hides_no_other(limited, join):
    server, rate = limited("log_rate", 0.5, "--limit", "connections=1")
    join(server, "spectator")
    burst = int(10 * rate)
    began = time.monotonic()

    for _ in range(10 * burst):
        with closing(JsonClient(server.port)) as refused:
            refused.send({"hello": {"version": 1, "token": TOKENS["spectator"]}})
            assert "error" in refused.reply()
    server.stop()

    lines = server.stderr.text
    shown = len(re.findall(r"warning refusing", lines))
    left_out = sum(map(int, re.findall(r"left out (\d+) like this \(log_rate\): refusing", lines)))
    assert burst <= shown <= burst + 1 + rate * (time.monotonic() - began)
    assert shown + left_out == 10 * burst
    assert "stopping on SIGTERM" in lines
