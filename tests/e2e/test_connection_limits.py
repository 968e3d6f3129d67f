"""The limits that end a connection."""

import json
import os
import resource
import socket
import struct
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from binary_client import BinaryClient, UdpPeer
from checks import assert_every_tick
from exhaustion import (
    FULL_SIZE,
    MIB,
    assert_names,
    assert_well,
    flooding,
    is_sanitized,
    memory_of,
    next_error,
    size_of,
)
from http_client import HttpClient, TextWebSocket
from json_client import JsonClient
from namespace import OTHER_V4, OTHER_V6, V4, V6, in_namespace
from processes import PATIENCE, PROGRAM, Server
from tokens import TOKENS, write_tokens

HELLO = json.dumps({"hello": {"version": 1, "token": TOKENS["spectator"]}}).encode() + b"\n"


def open_connection(server, number):
    opened = socket.socket()
    opened.settimeout(PATIENCE)
    # Closing with a reset, and using many addresses, leaves the other tests their ports.
    opened.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    opened.bind((f"127.0.1.{1 + number % 64}", 0))
    opened.connect((server.host, server.port))
    return opened


def greet(opened):
    opened.sendall(HELLO)
    return json.loads(opened.recv(4096))


def descriptors_of(server):
    return len(list(Path(f"/proc/{server.pid}/fd").iterdir()))


def test_connections(limited, join, connect, cleanup):
    server, size = limited("connections", 6, "--limit", "idle_time=3600")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard < size + 1024:
        pytest.skip(f"a process may open only {hard} files")
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    cleanup.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
    first = join(server, "spectator")
    for number in range(1, size):
        assert "welcome" in greet(cleanup.enter_context(open_connection(server, number)))

    for number in range(9 * size):
        with open_connection(server, number) as extra:
            assert_names(greet(extra)["error"], "connections", closing=True)

    assert connect(server, HttpClient).fetch("/healthz").status == 200
    assert "pong" in first.ask(ping={})
    first.close()
    assert_well(server)


def test_silent_connections_past_the_limit_cannot_hold_descriptors(guarded, join, cleanup):
    server = guarded("--limit", "connections=1", "--limit", "hello_time=1")
    first = join(server, "spectator")
    before = descriptors_of(server)

    silent = [cleanup.enter_context(open_connection(server, number)) for number in range(200)]

    for pushed_out in silent[:-64]:
        assert_names(json.loads(pushed_out.recv(4096))["error"], "connections", closing=True)
    assert descriptors_of(server) <= before + 64 + 1
    join(server, "operator")
    assert_names(json.loads(silent[-1].recv(4096))["error"], "connections", closing=True)
    assert "pong" in first.ask(ping={})


def test_a_full_server_keeps_places_for_the_crew(limited, join):
    server, size = limited("crew_connections", 4, "--limit", "connections=1")
    join(server, "spectator")

    def refusal(token, kind=JsonClient):
        with closing(kind(server.port)) as late:
            late.send({"hello": {"version": 1, "token": token}})
            return late.reply()["error"]

    for token in ("", "x" * 16, TOKENS["spectator"]):
        assert_names(refusal(token), "connections", closing=True)
    assert_names(refusal(TOKENS["spectator"], TextWebSocket), "connections", closing=True)
    crew = [join(server, "feeder", BinaryClient), join(server, "operator", TextWebSocket)]
    crew += [join(server, "operator") for _ in range(2, size)]
    for _ in range(9 * size):
        assert_names(refusal(TOKENS["feeder"]), "crew_connections", closing=True)

    crew.pop().close()
    assert_well(server)


def test_connections_leave_descriptors_for_logs(join, cleanup, tmp_path):
    files = 64
    options = ["--tokens", write_tokens(tmp_path / "tokens.toml"), "--record", tmp_path]
    server = Server(f"--nofile={files}", PROGRAM, "serve", *options, program="prlimit")
    cleanup.callback(server.stop)
    early = cleanup.enter_context(closing(JsonClient(server.port)))

    with ExitStack() as crowd:
        met = []
        for number in range(10 * files):
            opened = crowd.enter_context(open_connection(server, number))
            met.append(greet(opened).get("error", {}).get("limit"))
            if met[-1]:
                opened.close()
        admitted = files // 2 - 1
        assert met == [None] * admitted + ["descriptors"] * (10 * files - admitted)

        early.hello(token=TOKENS["operator"], room="late").film("tv").frame()
        server.stderr.wait_for("recording room 'late'")
    assert_well(server)


def test_a_server_with_no_descriptor_left_says_so_and_recovers(server, client, connect):
    client.film("tv")
    usual = resource.prlimit(server.pid, resource.RLIMIT_NOFILE)
    if is_sanitized(server):
        pytest.skip("the sanitizer needs descriptors of its own")

    resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (3, usual[1]))
    waiting = connect(server)
    server.stderr.wait_for("cannot accept connections: Too many open files")
    client.catch_up()
    resource.prlimit(server.pid, resource.RLIMIT_NOFILE, usual)

    waiting.hello()


@in_namespace
def test_an_address_has_its_own_connections_and_cpu_share_but_loopback_is_exempt(limited, connect):
    options = ["--host", "::", "--anonymous", "spectator", "--limit", "spectator_cpu_share=1"]
    server, size = limited(
        "address_connections", 3, *options, *size_of("address_cpu_share", 0.005)[1]
    )
    crowd = [connect(server, host=host).hello() for host in (V4, V6) for _ in range(size)]

    # The two IPv6 addresses are in one /64.
    for host in [V4, OTHER_V6] * 9 * size:
        with closing(JsonClient(server.port, host=host)) as extra:
            extra.send_bytes(HELLO)
            assert_names(extra.reply()["error"], "address_connections", closing=True)
    others = [connect(server, host=host).hello() for host in [OTHER_V4, *["::1"] * (size + 1)]]

    connect(server, host=V4).hello(token=TOKENS["operator"])

    with flooding(crowd[0], b'{"describe":{}}\n', 10000):
        assert_names(next_error(crowd[0])[0], "address_cpu_share")
        for client in others:
            assert "pong" in client.ask(ping={})
    assert_well(server)


def test_time_to_say_hello(limited, connect):
    server, seconds = limited("hello_time", 0.5)
    began = time.monotonic()
    silent, trickling, web = connect(server), connect(server), connect(server, HttpClient)
    trickling.send_bytes(b'{"hello":')
    web.socket.sendall(b"GET / HT")

    for client in (silent, trickling):
        client.socket.settimeout(PATIENCE + seconds)
        assert_names(client.receive()["error"], "hello_time", closing=True)
        assert client.receive() is None

    assert time.monotonic() - began >= seconds
    assert web.exchange(b"").status == 408


def test_idle_time_ends_only_those_who_neither_send_nor_take_frames(limited, join, cleanup):
    server, seconds = limited("idle_time", 1)
    began = time.monotonic()
    watching = join(server, "operator").film(*(f"camera {number}" for number in range(20)))
    by_udp, pinging, pinging_by_udp, idle = (join(server, "spectator") for _ in range(4))
    stalled = cleanup.enter_context(closing(BinaryClient(server.port, receive_buffer=4096)))
    stalled.hello(token=TOKENS["spectator"]).ok(subscribe={"all": True})
    by_udp.ok(subscribe={"cameras": ["camera 0"], "udp": True})
    cleanup.enter_context(closing(UdpPeer(by_udp))).attach()
    peer = cleanup.enter_context(closing(UdpPeer(pinging_by_udp))).attach()
    assert idle.welcome["idleTime"] == seconds

    while time.monotonic() - began < seconds + min(seconds, 20) + 0.3:
        watching.ticks(6)
        pinging.ask(ping={})
        peer.expect_silence()

    for client in (watching, by_udp, pinging, pinging_by_udp):
        assert "pong" in client.ask(ping={})
    for client in (idle, stalled):
        assert_names(client.reply()["error"], "idle_time", closing=True)
        assert client.receive() is None


def test_a_spectator_that_stops_reading_costs_no_memory_and_resumes_fresh(guarded, join, cleanup):
    server = guarded()
    steady = join(server, "operator").film(
        *(f"camera {number}".ljust(128) for number in range(100))
    )
    steady.ok(subscribe={"cameras": ["camera 0".ljust(128)]})
    stalled = [JsonClient(server.port, receive_buffer=4096) for _ in range(4)]
    for client in stalled:
        cleanup.callback(client.close)
        client.hello(token=TOKENS["spectator"]).ok(subscribe={"all": True})
    steady.ticks(15)
    before = memory_of(server)

    # A second's frames for these four come to 10 MB.
    ticks = steady.ticks(60 * (60 if FULL_SIZE else 1))

    assert is_sanitized(server) or memory_of(server) - before < 2 * MIB
    assert_every_tick(ticks, server)
    for client in stalled:
        assert max(client.ticks(4)) >= ticks[-1]


def test_unread_replies_are_logged_and_end_in_an_error_and_close_code_1008(limited, join):
    server, _ = limited("unread_time", 1, *size_of("unread_bytes", 65536)[1])
    plain = join(server, "feeder")
    web = join(server, "feeder", TextWebSocket)
    for client in (plain, web):
        client.send_bytes(client.encode({"describe": {}}) * 400)

    for client in (plain, web):
        port = client.socket.getsockname()[1]
        server.stderr.wait_for(rf"warn.* 127\.0\.0\.1:{port}: .* replies went unread")

    for client in (plain, web):
        while "description" in (message := client.receive()):
            pass
        assert_names(message["error"], "unread_bytes", closing=True)
    assert plain.receive() is None
    assert web.close_code() == 1008
    assert_well(server)


def test_the_kernel_will_probe_a_silent_host_within_half_a_minute(server, client):
    ends = f":{server.port:04X} 0100007F:{client.socket.getsockname()[1]:04X} "
    # The last reply must be acknowledged first, or the timer shown is the one for resending it.
    client.send_bytes(b"\n")

    (row,) = {row for row in Path("/proc/net/tcp").read_text().splitlines() if ends in row}
    timer, remaining = (int(part, 16) for part in row.split()[5].split(":"))

    assert timer == 2, "the keepalive timer is not running"
    assert 0 < remaining / os.sysconf("SC_CLK_TCK") <= 30
