"""The limits that end a connection."""

import os
import resource
import socket
import struct
from pathlib import Path

import pytest

from http_client import HttpClient, TextWebSocket

CONNECTIONS = 16384


def open_silent_connection(server, number):
    opened = socket.socket()
    # Closing with a reset, and using many addresses, leaves the other tests their ports.
    opened.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    opened.bind((f"127.0.1.{1 + number % 64}", 0))
    opened.connect((server.host, server.port))
    return opened


def test_the_connection_past_the_limit_is_told_so_and_the_others_go_on(server, connect, cleanup):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard < CONNECTIONS + 256:
        pytest.skip(f"a process may open only {hard} files")
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    cleanup.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
    for number in range(CONNECTIONS - 1):
        if number % 1024 == 1:
            # Lets the server catch up, so that its queue of new connections never overflows.
            connect(server).hello()
        else:
            cleanup.enter_context(open_silent_connection(server, number))

    last = connect(server).hello()
    extra = connect(server)
    extra.send({"hello": {"version": 1}})

    error = extra.reply()["error"]
    assert (error["code"], error["closing"]) == ("RESOURCE_EXHAUSTED", True)
    assert str(CONNECTIONS) in error["message"]
    assert extra.receive() is None
    assert connect(server, HttpClient).fetch("/healthz").status == 503
    assert "pong" in last.ask(ping={})


def test_unread_replies_are_logged_and_end_in_an_error_and_close_code_1008(server, connect):
    """Both transports share one test, because it has to sit out the limit of 10 s."""
    plain = connect(server).hello()
    web = connect(server, TextWebSocket).hello()
    for client in (plain, web):
        client.send_bytes(client.encode({"describe": {}}) * 400)

    for client in (plain, web):
        port = client.socket.getsockname()[1]
        server.stderr.wait_for(rf"warn.* 127\.0\.0\.1:{port}: .* replies went unread")

    for client in (plain, web):
        while "description" in (message := client.receive()):
            pass
        assert "unread" in message["error"]["message"]
        assert message["error"]["closing"]
    assert plain.receive() is None
    assert web.close_code() == 1008


def test_the_kernel_will_probe_a_silent_host_within_half_a_minute(server, client):
    ends = f":{server.port:04X} 0100007F:{client.socket.getsockname()[1]:04X} "
    # The last reply must be acknowledged first, or the timer shown is the one for resending it.
    client.send_bytes(b"\n")

    (row,) = {row for row in Path("/proc/net/tcp").read_text().splitlines() if ends in row}
    timer, remaining = (int(part, 16) for part in row.split()[5].split(":"))

    assert timer == 2, "the keepalive timer is not running"
    assert 0 < remaining / os.sysconf("SC_CLK_TCK") <= 30
