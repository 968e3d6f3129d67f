"""IPv6, both families on one port, and plain clients from other machines."""

import socket
from contextlib import closing
from pathlib import Path

import pytest

from binary_client import BinaryClient, UdpPeer
from http_client import UPGRADE, HttpClient, TextWebSocket
from json_client import JsonClient
from namespace import OTHER_V4, OTHER_V6, V4, V6, in_namespace
from processes import run, succeed

EVERYWHERE = ("--host", "::", "--anonymous", "operator")


@pytest.fixture
def ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")


def test_every_transport_works_on_ipv6(ipv6, serve, connect, authority, certificate):
    server = serve("--host", "[::1]", *certificate.flags)

    assert server.address == f"[::1]:{server.port}"
    for tls in (None, authority.context()):
        for kind in (JsonClient, BinaryClient, TextWebSocket):
            assert connect(server, kind, host="::1", tls=tls).hello().film("tv").pose()
    browser = connect(server, HttpClient, host="::1")
    assert browser.fetch("/ws", {**UPGRADE, "Host": server.address}).status == 101
    client = connect(server, host="::1").hello().film("tv", udp=True)
    with closing(UdpPeer(client, host="::1")) as peer:
        assert peer.attach().receive()["frame"]["poses"][0]["camera"] == "tv"
    assert ",tv," in succeed(server, "watch", "tv", "--udp", "--count", 1).stdout
    secure = run("ctl", "list", "--server", f"tls://{server.address}", "--tls-ca", authority.path)
    assert secure.returncode == 0, secure.stderr


@in_namespace
def test_the_wildcard_serves_both_families_from_the_address_that_was_asked(serve, connect):
    Path("/proc/sys/net/ipv6/bindv6only").write_text("1")  # Of this namespace alone.
    server = serve(*EVERYWHERE)

    for own, asked in ((V4, OTHER_V4), (V6, OTHER_V6), ("127.0.0.1", "127.0.0.2"), ("::1", V6)):
        client = connect(server, host=asked).hello().film("tv", udp=True)
        # Left to itself, the kernel would answer `own` from `own`, which the peer's socket drops.
        with closing(UdpPeer(client, host=asked, source=own)) as peer:
            assert peer.attach().receive()["frame"]["poses"][0]["camera"] == "tv"


@in_namespace
def test_other_machines_need_tls_unless_plain_is_allowed(serve, connect, authority):
    flags = (*EVERYWHERE, "--open-metrics", *authority.issue(f"IP:{V4},IP:{V6}").flags)
    strict, lenient = serve(*flags), serve(*flags, "--allow-plain")

    for host in (V4, V6):
        for kind in (JsonClient, BinaryClient):
            plain = connect(strict, kind, host=host)
            plain.send({"hello": {"version": 1}})
            error = plain.reply()["error"]
            assert (error["code"], error["closing"]) == ("PERMISSION_DENIED", True)
            assert "tls://" in error["message"]
            assert plain.receive() is None
        page = connect(strict, HttpClient, host=host).fetch("/ws", UPGRADE)
        assert page.status == 403
        assert b"https://" in page.body
        prober = connect(strict, HttpClient, host=host)
        assert [prober.fetch(path).body for path in ("/healthz", "/readyz")] == [b"ok\n"] * 2
        # A probe opens the way for nothing else.
        assert prober.fetch("/ws", UPGRADE).status == 403
        assert prober.stream.read() == b""
        assert connect(strict, HttpClient, host=host).fetch("/metrics").status == 403
        connect(strict, host=host, tls=authority.context()).hello()
        connect(lenient, host=host).hello()
    for loopback in ("127.0.0.1", "::1"):
        connect(strict, host=loopback).hello()
    assert "takes only TLS" in run("ctl", "list", "--server", f"[{V6}]:{strict.port}").stderr
