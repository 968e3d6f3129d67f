"""The subcommands as TLS clients, of camrig and of servers made with Python's ssl module."""

import socket
import ssl
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from certificates import Authority
from processes import PATIENCE, run


def list_room(address, *flags, **env):
    return run("ctl", "list", "--server", address, *flags, env=env)


def against_python(certificate, authority, converse, **settings):
    """Runs `ctl list` against a server that does `converse(stream)`. Also gives the SNI names."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*certificate)
    context.set_ciphers("ALL:@SECLEVEL=0")
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        for name, value in settings.items():
            setattr(context, name, value)
    names = []
    context.sni_callback = lambda _stream, name, _context: names.append(name)

    def serve_one():
        with suppress(ssl.SSLError), context.wrap_socket(listener.accept()[0], True) as stream:
            converse(stream)

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(PATIENCE)
        served = pool.submit(serve_one)
        port = listener.getsockname()[1]
        done = list_room(f"tls://localhost:{port}", "--tls-ca", authority.path)
        served.result(PATIENCE)
    return done, names


@pytest.mark.parametrize("udp", [[], ["--udp"]], ids=["tcp", "udp"])
def test_feed_ctl_and_watch_work_by_tls(tls_server, authority, track, udp):
    secure = ("--server", f"tls://localhost:{tls_server.port}", "--tls-ca", authority.path)

    for command in (
        ("feed", track, "--speed", 10, *udp),
        ("ctl", "set", "tv", "--rig", "follow", "--set", "target=hero"),
        ("watch", "tv", "--count", 3, *udp),
    ):
        done = run(*command, *secure)
        assert done.returncode == 0, done.stderr

    assert [row.split(",")[1] for row in done.stdout.splitlines()] == ["camera", "tv", "tv", "tv"]


def test_trust_is_the_flags_or_the_variables_or_the_systems(tls_server, authority, tmp_path):
    secure = f"tls://{tls_server.address}"
    right, wrong = str(authority.path), str(Authority(tmp_path).path)

    assert list_room(secure, "--tls-ca", right, CAMRIG_TLS_CA=wrong).returncode == 0
    assert list_room(secure, CAMRIG_TLS_CA=right, SSL_CERT_FILE=wrong).returncode == 0
    assert list_room(secure, SSL_CERT_FILE=right).returncode == 0
    assert list_room(tls_server.address, CAMRIG_TLS_CA=right).returncode == 0
    for refused in (list_room(secure), list_room(secure, "--tls-ca", wrong, SSL_CERT_FILE=right)):
        assert refused.returncode == 1
        assert "is not accepted: unable to get local issuer certificate" in refused.stderr


def test_a_wrong_name_or_date_is_refused(serve, authority):
    other = serve(*authority.issue("DNS:other.example,IP:192.0.2.9").flags)
    expired = serve(*authority.issue(days=-1).flags)

    for address, cause in (
        (f"localhost:{other.port}", "hostname mismatch"),
        (other.address, "IP address mismatch"),
        (expired.address, "certificate has expired"),
    ):
        refused = list_room(f"tls://{address}", "--tls-ca", authority.path)
        assert refused.returncode == 1
        assert f"tls://{address} is not accepted: {cause}" in refused.stderr


def test_nothing_falls_back_to_plain(server, authority, tmp_path):
    secure = f"tls://{server.address}"

    for address, file, cause in (
        (secure, authority.path, "does not speak TLS"),
        (server.address, authority.path, f"use {secure}"),
        (secure, tmp_path / "absent", "absent': No such file"),
        (secure, authority.key, "holds no certificate"),
    ):
        refused = list_room(address, "--tls-ca", file)
        assert refused.returncode == 1
        assert cause in refused.stderr


def test_another_implementation_gets_the_name_and_the_hello(certificate, authority):
    heard = []

    def hear_and_close(stream):
        heard.append(stream.recv(4096))
        with suppress(OSError):
            stream.unwrap()

    done, names = against_python(certificate, authority, hear_and_close)

    assert names == ["localhost"]
    assert int.from_bytes(heard[0][:4], "big") == len(heard[0]) - 4
    assert "it closed the connection" in done.stderr


def test_a_server_of_an_old_version_is_refused(certificate, authority):
    old = {"minimum_version": ssl.TLSVersion.TLSv1, "maximum_version": ssl.TLSVersion.TLSv1_1}

    done, _ = against_python(certificate, authority, pytest.fail, **old)

    assert done.returncode == 1
    assert "TLS handshake" in done.stderr
    assert "protocol" in done.stderr
