"""The server's TLS, with Python's ssl module and `openssl s_client` as its clients."""

import json
import random
import select
import shutil
import signal
import ssl
import subprocess

import pytest

from binary_client import BinaryClient, UdpPeer
from certificates import RSA, Authority, Certificate, openssl
from http_client import BinaryWebSocket, HttpClient, TextWebSocket
from json_client import JsonClient, open_stream
from processes import PATIENCE, Output, run

VERSIONS = [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3]
HELLO = b'{"id":1,"hello":{"version":1}}\n'
ALERT = 21  # The type of a record, from RFC 8446, section 5.1.


class ManualTls:
    """A TLS client whose bytes the test carries, so that it can hold, split or spoil them."""

    def __init__(self, port, tls):
        self.socket = open_stream(port)
        self._arrived, self._output = ssl.MemoryBIO(), ssl.MemoryBIO()
        self.tls = tls.wrap_bio(self._arrived, self._output, server_hostname="localhost")

    def close(self):
        self.socket.close()

    def output(self):
        return self._output.read()

    def client_hello(self):
        with pytest.raises(ssl.SSLWantReadError):
            self.tls.do_handshake()
        return self.output()

    def complete(self, operation):
        """What the last try writes is left in `output`."""
        while True:
            try:
                return operation()
            except ssl.SSLWantReadError:
                self.socket.sendall(self.output())
                arrived = self.socket.recv(65536)
                assert arrived, "the server closed the connection"
                self._arrived.write(arrived)


def read_to_end(stream):
    with stream.makefile("rb") as file:
        return file.read()


def s_client(server, *options, stdin=""):
    return subprocess.run(
        ["openssl", "s_client", "-connect", server.address, "-brief", *map(str, options)],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )


@pytest.mark.parametrize("version", VERSIONS, ids=lambda version: version.name)
def test_every_transport_works_inside_tls(tls_server, connect, authority, version):
    tls = authority.context(version)
    for kind in (JsonClient, BinaryClient, TextWebSocket, BinaryWebSocket):
        client = connect(tls_server, kind, tls=tls).hello().film("tv")
        assert client.pose()["position"] == [0, 5, 10]
    assert connect(tls_server, HttpClient, tls=tls).fetch("/healthz").status == 200
    assert "pong" in connect(tls_server).hello().ask(ping={}), "loopback needs no TLS"


def test_a_tls_client_attaches_udp(tls_server, connect, authority, cleanup):
    peer = UdpPeer(connect(tls_server, tls=authority.context()).hello().film("tv", udp=True))
    cleanup.callback(peer.close)

    assert peer.attach().receive()["frame"]["poses"][0]["camera"] == "tv"


def test_messages_of_many_records_go_both_ways(serve, connect, authority, certificate, tmp_path):
    content = random.Random(1).randbytes(3_000_000)
    (tmp_path / "large.bin").write_bytes(content)
    server = serve(*certificate.flags, "--web", tmp_path)
    client = connect(server, BinaryClient, tls=authority.context()).hello()
    names = {f"{number:0100}" for number in range(500)}

    client.ok(targets={"updates": [{"name": name, "position": [0, 0, 0]} for name in names]})
    browser = connect(server, HttpClient, tls=authority.context(), receive_buffer=4096)

    assert {target["name"] for target in client.describe()["targets"]} == names
    assert browser.fetch("/large.bin", {"Connection": "close"}).body == content
    assert browser.stream.read() == b""


def test_s_client_verifies_an_rsa_chain_and_gets_an_answer(serve, authority, tmp_path):
    server = serve(*Authority(tmp_path, authority).issue(algorithm=RSA).flags)
    checks = ("-CAfile", authority.path, "-verify_hostname", "localhost", "-verify_return_error")
    # It stays until the server closes, which it does after a request of HTTP 1.0.
    request = "GET /healthz HTTP/1.0\r\n\r\n"

    for version in ("-tls1_2", "-tls1_3"):
        done = s_client(server, *checks, version, "-ign_eof", stdin=request)

        assert done.returncode == 0, done.stderr
        assert "Verification: OK" in done.stderr
        assert done.stdout.startswith("HTTP/1.1 200")


def test_old_versions_weak_ciphers_and_renegotiation_are_refused(tls_server):
    for version in ("-tls1", "-tls1_1"):
        old = s_client(tls_server, version, "-cipher", "ALL:@SECLEVEL=0")
        assert "alert protocol version" in old.stderr
    weak = s_client(tls_server, "-tls1_2", "-cipher", "ECDHE-ECDSA-AES128-SHA")
    assert "alert handshake failure" in weak.stderr
    assert "no renegotiation" in s_client(tls_server, "-tls1_2", stdin="R\n").stderr


def test_key_updates_work_but_a_flood_of_them_ends_the_connection(tls_server, cleanup):
    command = ["openssl", "s_client", "-connect", tls_server.address, "-brief", "-tls1_3"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    client = subprocess.Popen(command, text=True, **pipes)
    cleanup.callback(client.stdin.close)
    cleanup.callback(client.wait)
    cleanup.callback(client.kill)
    heard, log = Output(client.stdout), Output(client.stderr)

    def update_keys(count):
        for _ in range(count):
            done = log.text.count("KEYUPDATE")
            print("K", file=client.stdin, flush=True)
            log.wait_for(f"(KEYUPDATE\n){{{done + 1}}}")

    print(HELLO.decode(), file=client.stdin, flush=True)
    heard.wait_for("welcome")
    for pongs in (1, 2, 3):
        with tls_server.paused():
            update_keys(7)
        print('{"ping":{}}', file=client.stdin, flush=True)
        heard.wait_for(f"(pong.*\n.*){{{pongs}}}")
    with tls_server.paused():
        update_keys(20)
    heard.wait_for("tls_control_records")


def test_clients_that_reject_the_certificate_leave_the_server_well(tls_server, connect, authority):
    with pytest.raises(ssl.SSLCertVerificationError, match="local issuer"):
        open_stream(tls_server.port, tls=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    with pytest.raises(ssl.SSLCertVerificationError, match="mismatch"):
        authority.context().wrap_socket(open_stream(tls_server.port), server_hostname="a.example")

    tls_server.stderr.wait_for(r"handshake failed with 127\.0\.0\.1:\d+: .*unknown ca")
    connect(tls_server, tls=authority.context()).hello()


def test_browsers_may_use_the_names_in_the_certificate(serve, connect, authority):
    server = serve(*authority.issue("DNS:*.cams.example,IP:127.0.0.1").flags)
    secure = connect(server, HttpClient, tls=authority.context())
    own = {"Host": "a.cams.example:7760", "Origin": "https://a.cams.example:7760"}

    assert secure.fetch("/ws", own).status == 426
    assert secure.fetch("/ws", {"Host": "other.example"}).status == 403
    assert connect(server, HttpClient).fetch("/ws", own).status == 403


def test_a_stalled_tls_reader_skips_to_fresh_poses(tls_server, connect, authority):
    """A frame here is two records, so the socket fills in the middle of one."""
    operator = connect(tls_server).hello().film(*(f"{number:0128}" for number in range(100)))
    operator.film("tv")
    stalled = connect(tls_server, BinaryClient, tls=authority.context(), receive_buffer=4096)
    stalled.hello().ok(subscribe={"all": True})

    newest = operator.catch_up()[-1]
    newest = operator.frame(lambda frame: int(frame["tick"]) > int(newest["tick"]) + 45)
    stale = 0
    while stalled.ticks(1)[0] < int(newest["tick"]):
        stale += 1

    assert stale <= 10, "only what the sockets' buffers hold may be old"


def test_bytes_may_come_singly_and_a_hello_with_the_handshake(tls_server, connect, authority):
    client = connect(tls_server, ManualTls, tls=authority.context())
    for byte in client.client_hello():
        client.socket.sendall(bytes([byte]))
    client.complete(client.tls.do_handshake)

    client.tls.write(HELLO)
    assert "welcome" in json.loads(client.complete(client.tls.read))

    client.tls.write(b'{"id":2,"ping":{}}\n')
    for byte in client.output():
        client.socket.sendall(bytes([byte]))
    assert "pong" in json.loads(client.complete(client.tls.read))


def test_commands_sent_with_the_close_are_applied_and_answered(tls_server, connect, authority):
    client = connect(tls_server, ManualTls, tls=authority.context())
    client.complete(client.tls.do_handshake)
    client.tls.write(HELLO + b'{"id":2,"setCamera":{"name":"last","rig":"fly"}}')
    with pytest.raises(ssl.SSLWantReadError):
        client.tls.unwrap()

    replies = b""
    with pytest.raises(ssl.SSLZeroReturnError):
        while True:
            replies += client.complete(client.tls.read)

    assert json.loads(replies.splitlines()[-1]) == {"id": 2, "ok": {}}


def test_an_altered_record_ends_the_connection_unapplied(tls_server, connect, authority):
    client = connect(tls_server, ManualTls, tls=authority.context())
    client.complete(client.tls.do_handshake)
    client.tls.write(HELLO)
    client.complete(client.tls.read)
    client.tls.write(b'{"setCamera":{"name":"forged","rig":"fly"}}\n')
    record = bytearray(client.output())
    record[-1] ^= 1

    client.socket.sendall(record)

    with pytest.raises(ssl.SSLError, match="bad record mac"):
        client.complete(client.tls.read)
    assert client.socket.recv(1) == b""
    assert connect(tls_server).hello().describe()["cameras"] == []


def test_a_handshake_of_rubbish_or_without_end_is_closed(tls_server, connect, authority):
    noise = random.Random(2).randbytes(200)
    with open_stream(tls_server.port) as rubbish:
        rubbish.sendall(b"\x16\x03\x01\x00\xc8" + noise)
        assert read_to_end(rubbish)[0] == ALERT

    # A ClientHello that claims 100,000 bytes, which OpenSSL alone would wait for.
    body = b"\x01" + (100_000).to_bytes(3, "big") + bytes(16_000 - 4)
    with open_stream(tls_server.port) as endless:
        endless.sendall(3 * (b"\x16\x03\x01" + len(body).to_bytes(2, "big") + body))
        assert read_to_end(endless) == b""
    tls_server.stderr.wait_for("tls_handshake_bytes")

    connect(tls_server, tls=authority.context()).hello()


def stall_handshakes(server, connect, authority):
    """One within the first record, and one after the server's answer to it."""
    early, late = (connect(server, ManualTls, tls=authority.context()) for _ in range(2))
    early.socket.sendall(early.client_hello()[:20])
    late.socket.sendall(late.client_hello())
    assert select.select([late.socket], [], [], PATIENCE)[0]
    return early.socket, late.socket


def test_stalled_handshakes_hold_up_neither_others_nor_the_stop(tls_server, connect, authority):
    early, late = stall_handshakes(tls_server, connect, authority)
    client = connect(tls_server, tls=authority.context()).hello()

    tls_server.send_signal(signal.SIGTERM)

    assert "stopping" in client.reply()["error"]["message"]
    assert client.receive() is None
    assert read_to_end(early) == b""
    assert b"stopping" not in read_to_end(late), "plain text in a handshake"
    assert tls_server.wait() == 0


def test_a_handshake_must_end_within_the_time_to_say_hello(serve, connect, authority, certificate):
    server = serve(*certificate.flags, "--limit", "hello_time=1")

    early, late = stall_handshakes(server, connect, authority)

    assert read_to_end(early) == b""
    assert b"hello" not in read_to_end(late), "plain text in a handshake"


def test_a_full_server_says_so_inside_tls(serve, connect, authority, certificate):
    server = serve(*certificate.flags, "--limit", "connections=1")
    connect(server).hello()

    extra = connect(server, tls=authority.context())
    extra.send_bytes(HELLO)

    assert extra.reply()["error"]["limit"] == "connections"


def test_a_server_without_a_certificate_says_so(server, connect, authority):
    client = connect(server, ManualTls, tls=authority.context())

    client.socket.sendall(client.client_hello())

    assert "--tls-cert" in json.loads(read_to_end(client.socket))["error"]["message"]


def test_bad_files_stop_the_start_and_name_the_cause(authority, certificate, tmp_path):
    def file(name, content):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    good, key = certificate
    locked = file("locked", openssl("pkey", "-in", key, "-aes128", "-passout", "pass:word"))
    der = file("der", openssl("x509", "-in", good, "-outform", "DER"))
    cases = [
        (good, tmp_path / "absent", "absent': No such file"),
        (tmp_path, key, "not a regular file"),
        (good, file("empty", b""), "no whole private key"),
        (good, file("cut", key.read_bytes()[:100]), "no whole private key"),
        (good, file("large", bytes(5 << 20)), "limit of 4 MiB"),
        (good, locked, "has a passphrase"),
        (good, authority.key, "does not belong"),
        (key, good, "holds no certificate"),
        (der, key, "must be PEM"),
        (file("cut chain", good.read_bytes() + good.read_bytes()[:200]), key, "cannot use"),
    ]
    for *files, cause in cases:
        refused = run("serve", "--port", 0, *Certificate(*files).flags)

        assert refused.returncode == 1
        assert cause in refused.stderr
        assert "listening" not in refused.stderr
        assert key.read_text().splitlines()[1] not in refused.stderr


def test_half_of_the_flags_is_wrong_usage(certificate):
    for flags in (
        certificate.flags[:2],
        certificate.flags[2:],
        ["--allow-plain"],
        Certificate("", "").flags,
    ):
        refused = run("serve", "--port", 0, *flags)
        assert refused.returncode == 2
        assert "--tls-cert" in refused.stderr


def test_one_file_may_hold_both_and_an_expired_one_is_warned_of(serve, authority, tmp_path):
    expired = authority.issue(days=-1)
    both = tmp_path / "both.pem"
    both.write_text(expired.key.read_text() + expired.path.read_text(), newline="\r\n")

    log = serve(*Certificate(both, both).flags).stderr.text

    assert "for localhost, 127.0.0.1, ::1, valid from" in log
    assert "not valid now" in log


def test_sighup_takes_new_files_and_keeps_the_old_over_bad_ones(serve, connect, authority):
    def presented():
        client = connect(server, tls=authority.context()).hello()
        return client.socket.getpeercert(binary_form=True)

    live, renewed = authority.issue(), authority.issue("IP:127.0.0.1,DNS:renewed.example")
    server = serve(*live.flags)
    earlier = connect(server, tls=authority.context()).hello()
    first = ssl.PEM_cert_to_DER_cert(live.path.read_text())

    shutil.copy(renewed.path, live.path)
    server.send_signal(signal.SIGHUP)
    server.stderr.wait_for("keeping the old TLS certificate: .* does not belong")
    assert presented() == first

    shutil.copy(renewed.key, live.key)
    server.send_signal(signal.SIGHUP)
    server.stderr.wait_for("using a TLS certificate for .*renewed.example")
    assert presented() == ssl.PEM_cert_to_DER_cert(renewed.path.read_text())
    assert "pong" in earlier.ask(ping={})
