"""HTTP and WebSocket on the server's one port."""

import pytest
from pytest import approx

from http_client import (
    BINARY,
    CLOSE,
    CONTINUATION,
    PING,
    PONG,
    TEXT,
    UPGRADE,
    BinaryWebSocket,
    HttpClient,
    TextWebSocket,
    read_response,
    request_head,
    websocket_frame,
)
from processes import Server, run

MAX_HEAD_BYTES = 16 * 1024
MAX_MESSAGE_BYTES = 1024 * 1024
HELLO = {"hello": {"version": 1}}
SECRET = b"outside the folder"
FILES = {
    "index.html": ("text/html", b"<!doctype html>"),
    "viewer.js": ("text/javascript", b"// Larger than a socket's buffer.\n" * 100_000),
    "viewer.css": ("text/css", b"body {}"),
    "icon.svg": ("image/svg+xml", b"<svg/>"),
    "licenses.txt": ("text/plain", b""),
    "models/ball.bin": ("application/octet-stream", bytes(range(256))),
}

either_encoding = pytest.mark.parametrize("kind", [TextWebSocket, BinaryWebSocket])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The viewer's folder, with a file beside it, and links that lead there."""
    parent = tmp_path_factory.mktemp("site")
    web = parent / "web"
    (web / "models").mkdir(parents=True)
    for name, (_, content) in FILES.items():
        (web / name).write_bytes(content)
    (parent / "secret.txt").write_bytes(SECRET)
    (web / "link.txt").symlink_to(parent / "secret.txt")
    (web / "up").symlink_to(parent)
    return web


@pytest.fixture(scope="module")
def site(folder):
    server = Server("serve", "--web", folder)
    yield server
    server.stop()


@pytest.fixture
def http(site, connect):
    return connect(site, HttpClient)


@pytest.fixture
def websocket(site, connect):
    return connect(site, TextWebSocket)


class TestFiles:
    def test_the_health_check_answers_get_and_head(self, http):
        assert http.fetch("/healthz", method="HEAD").status == 200
        assert http.fetch("/healthz").status == 200

    @pytest.mark.parametrize("name", FILES)
    def test_a_file_comes_whole_with_its_type(self, http, name):
        content_type, content = FILES[name]

        head, got = http.fetch(f"/{name}", method="HEAD"), http.fetch(f"/{name}")

        assert (got.status, got.body) == (200, content)
        assert got.headers.get_content_type() == content_type
        assert (head.status, head.headers.items()) == (200, got.headers.items())

    @pytest.mark.parametrize("path", ["/", "/?room=a&camera=..%2Fb", "/index.html?v=1"])
    def test_the_root_is_the_page_whatever_the_query(self, http, path):
        assert http.fetch(path).body == FILES["index.html"][1]

    def test_a_percent_encoded_name_is_the_same_file(self, http):
        assert http.fetch("/viewer%2Ecss").body == FILES["viewer.css"][1]

    @pytest.mark.parametrize("path", ["/absent.js", "/models", "/models/", "/ws/more"])
    def test_what_is_not_a_file_is_404_and_the_connection_lives_on(self, http, path):
        assert http.fetch(path).status == 404
        assert http.fetch("/healthz").status == 200

    @pytest.mark.parametrize(
        "path",
        [
            "/../secret.txt",
            "/models/../../secret.txt",
            "/%2e%2e/secret.txt",
            "/..%2Fsecret.txt",
            "/%252e%252e/secret.txt",
            "/..\\secret.txt",
            "/{parent}/secret.txt",
            "/link.txt",
            "/up/secret.txt",
            "/index.html%00.png",
            "/index.html\0.png",
        ],
    )
    def test_a_path_that_leaves_the_folder_is_never_served(self, http, folder, path):
        response = http.fetch(path.format(parent=folder.parent))

        assert response.status in (400, 404)
        assert SECRET not in response.body

    def test_a_missing_folder_stops_the_server_from_starting(self, tmp_path):
        result = run("serve", "--port", 0, "--web", tmp_path / "absent")

        assert result.returncode != 0
        assert "absent" in result.stderr


class TestRequests:
    def test_pipelined_requests_are_answered_in_order(self, http):
        names = [*FILES] * 3
        http.socket.sendall(b"".join(request_head(f"/{name}") for name in names))

        for name in names:
            assert read_response(http.stream).body == FILES[name][1]

    def test_a_request_may_come_a_byte_at_a_time(self, http):
        for byte in request_head("/viewer.css"):
            http.socket.sendall(bytes([byte]))

        assert read_response(http.stream).body == FILES["viewer.css"][1]

    @pytest.mark.parametrize(
        "raw",
        [request_head("/viewer.js", {"Connection": "close"}), b"GET /viewer.js HTTP/1.0\r\n\r\n"],
    )
    def test_without_keep_alive_the_connection_ends_after_the_whole_answer(self, http, raw):
        assert http.exchange(raw).body == FILES["viewer.js"][1]
        assert http.stream.read() == b""

    @pytest.mark.parametrize("method", ["POST", "PUT", "DELETE", "OPTIONS", "PATCH", "TRACE"])
    def test_other_methods_are_405(self, http, method):
        response = http.fetch("/index.html", method=method)

        assert (response.status, response.headers["Allow"]) == (405, "GET, HEAD")

    def test_a_body_is_not_taken_for_the_next_request(self, http):
        body = request_head("/healthz")
        head = request_head("/", {"Content-Length": len(body), "Connection": "close"}, "POST")

        assert http.exchange(head + body).status == 405
        assert http.stream.read() == b""

    @pytest.mark.parametrize(
        "raw",
        [
            b"GET / HTPT/1.1\r\n\r\n",
            b"GET /two words HTTP/1.1\r\nHost: localhost\r\n\r\n",
            b"GET / HTTP/1.1\r\nHost: localhost\r\nNo colon\r\n\r\n",
            b"GET / HTTP/1.1\r\nHost: localhost\r\nContent-Length: many\r\n\r\n",
            b"GET / HTTP/1.1\r\n\r\n",
            b"GET / HTTP/1.1\r\nHost: localhost\r\nHost: localhost\r\n\r\n",
        ],
    )
    def test_a_malformed_request_is_400(self, http, raw):
        assert http.exchange(raw).status == 400

    @pytest.mark.parametrize(("excess", "status"), [(0, 200), (1, 431), (200_000, 431)])
    def test_a_head_may_have_16_kib(self, http, excess, status):
        padding = MAX_HEAD_BYTES + excess - len(request_head("/", {"Cookie": ""}))

        assert http.fetch("/", {"Cookie": "x" * padding}).status == status


class TestHandshake:
    @pytest.mark.parametrize(
        "change", [{}, {"Upgrade": "WebSocket", "Connection": "keep-alive, Upgrade"}]
    )
    def test_the_key_in_rfc_6455_gets_the_answer_given_there(self, http, change):
        response = http.fetch("/ws", UPGRADE | change)

        assert response.status == 101
        assert response.headers["Sec-WebSocket-Accept"] == "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="

    @pytest.mark.parametrize(
        "headers",
        [
            {},
            UPGRADE | {"Upgrade": "h2c"},
            UPGRADE | {"Connection": None},
            UPGRADE | {"Sec-WebSocket-Version": "8"},
        ],
    )
    def test_without_an_upgrade_to_version_13_it_is_426(self, http, headers):
        response = http.fetch("/ws", headers)

        assert (response.status, response.headers["Sec-WebSocket-Version"]) == (426, "13")

    @pytest.mark.parametrize("key", [None, "c2hvcnQ=", "!" * 22 + "==", "A" * 24, "A" * 26 + "=="])
    def test_a_bad_key_is_400(self, http, key):
        assert http.fetch("/ws", UPGRADE | {"Sec-WebSocket-Key": key}).status == 400

    @pytest.mark.parametrize(
        ("origin", "status"),
        [
            (None, 101),
            ("http://localhost:7760", 101),
            ("http://localhost:8000", 403),
            ("http://localhost:7760.other.example", 403),
            ("https://other.example", 403),
            ("null", 403),
        ],
    )
    def test_only_a_page_of_the_same_origin_may_connect(self, http, origin, status):
        headers = UPGRADE | {"Host": "localhost:7760", "Origin": origin}

        assert http.fetch("/ws", headers).status == status

    @pytest.mark.parametrize("host", ["localhost", "LocalHost:1", "192.0.2.7:7760", "[::1]:7760"])
    def test_the_host_may_be_localhost_or_an_address(self, http, host):
        assert http.fetch("/", {"Host": host}).status == 200
        assert http.fetch("/ws", UPGRADE | {"Host": host}).status == 101

    @pytest.mark.parametrize("host", ["other.example", "localhost.example", "127.0.0.1.example:80"])
    def test_any_other_host_is_403_even_from_its_own_origin(self, http, host):
        assert http.fetch("/", {"Host": host}).status == 403
        assert http.fetch("/ws", UPGRADE | {"Host": host, "Origin": f"http://{host}"}).status == 403

    def test_flags_allow_just_the_origin_and_the_host_that_they_name(self, serve, connect):
        server = serve("--allow-origin", "https://game.example", "--allow-host", "rig.example")

        def status(**headers):
            return connect(server, HttpClient).fetch("/ws", UPGRADE | headers).status

        assert status(Origin="https://game.example") == 101
        assert status(Origin="http://game.example") == 403
        assert status(Host="rig.example:7760") == 101
        assert status(Host="game.example") == 403


class TestWebSocket:
    @either_encoding
    def test_text_is_json_and_binary_is_protobuf(self, server, connect, kind):
        client = connect(server, kind).hello().film("tv")

        assert client.pose()["position"] == approx([0, 5, 10])
        assert client.refused(removeCamera={"name": "absent"})["code"] == "NOT_FOUND"
        assert "orbit" in [rig["name"] for rig in client.ask(describe={})["description"]["rigs"]]

    @pytest.mark.parametrize(("kind", "other"), [(TextWebSocket, BINARY), (BinaryWebSocket, TEXT)])
    def test_the_other_kind_of_message_closes_with_1003(self, site, connect, kind, other):
        client = connect(site, kind).hello()
        client.send_bytes(websocket_frame(other, b"{}"))

        assert client.close_code() == 1003

    @either_encoding
    def test_a_bad_message_is_refused_and_the_connection_lives_on(self, site, connect, kind):
        client = connect(site, kind).hello()
        client.send_bytes(websocket_frame(kind.opcode, b"{ no"))

        assert client.reply()["error"]["code"] == "INVALID_ARGUMENT"
        assert client.describe()["room"] == "main"

    def test_a_message_may_follow_the_handshake_at_once(self, site, connect):
        first = websocket_frame(TEXT, TextWebSocket.dump(HELLO))

        assert "welcome" in connect(site, TextWebSocket, first=first).reply()

    def test_fragments_are_joined_across_a_ping_and_within_a_letter(self, websocket):
        start, end = '{"hello": {"version": 1, "room": "é"}}'.encode().split(b"\xa9")
        websocket.send_bytes(websocket_frame(TEXT, start, final=False))
        websocket.send_bytes(websocket_frame(PING, b"there?"))
        assert websocket.receive_frame() == (PONG, b"there?")
        websocket.send_bytes(websocket_frame(CONTINUATION, b"\xa9", final=False))
        websocket.send_bytes(websocket_frame(CONTINUATION, end))

        assert "welcome" in websocket.reply()
        assert websocket.describe()["room"] == "é"

    @pytest.mark.parametrize("code", [1000, 4321])
    def test_a_close_is_echoed(self, websocket, code):
        websocket.hello().send_bytes(websocket_frame(CLOSE, code.to_bytes(2, "big")))

        assert websocket.close_code() == code

    def test_a_request_just_before_a_close_takes_effect(self, server, connect, client):
        websocket = connect(server, TextWebSocket).hello()
        request = websocket.encode({"setCamera": {"name": "last", "rig": "fly"}})
        websocket.send_bytes(request + websocket_frame(CLOSE, (1000).to_bytes(2, "big")))

        assert websocket.close_code() == 1000
        assert [camera["name"] for camera in client.describe()["cameras"]] == ["last"]

    def test_a_message_may_have_1_mib(self, websocket):
        websocket.hello().send_bytes(websocket_frame(TEXT, b'{"ping":{}}'.ljust(MAX_MESSAGE_BYTES)))

        assert "pong" in websocket.reply()

    @pytest.mark.parametrize("sizes", [[MAX_MESSAGE_BYTES + 1], [MAX_MESSAGE_BYTES, 1]])
    def test_a_larger_message_closes_with_1009(self, websocket, sizes):
        websocket.hello()
        for number, size in enumerate(sizes, 1):
            opcode = TEXT if number == 1 else CONTINUATION
            websocket.send_bytes(websocket_frame(opcode, b" " * size, final=number == len(sizes)))

        assert websocket.reply()["error"]["limit"] == "message_bytes"
        assert websocket.close_code() == 1009

    @pytest.mark.parametrize(
        ("raw", "code"),
        [
            pytest.param(websocket_frame(TEXT, b"{}", masked=False), 1002, id="unmasked"),
            pytest.param(websocket_frame(3), 1002, id="unknown opcode"),
            pytest.param(websocket_frame(0x40 | TEXT, b"{}"), 1002, id="reserved bit"),
            pytest.param(websocket_frame(CONTINUATION, b"{}"), 1002, id="nothing to continue"),
            pytest.param(websocket_frame(PING, b"x" * 126), 1002, id="long ping"),
            pytest.param(websocket_frame(TEXT, b'"\xff"'), 1007, id="not UTF-8"),
            pytest.param(websocket_frame(TEXT, b'"\xc3'), 1007, id="half a letter"),
        ],
    )
    def test_a_faulty_frame_closes_with_its_code(self, websocket, raw, code):
        websocket.hello().send_bytes(raw)

        assert websocket.close_code() == code

    @either_encoding
    def test_a_stopping_server_says_why_and_closes_with_1001(self, server, connect, kind):
        client = connect(server, kind).hello()

        server.stop()

        error = client.reply()["error"]
        assert (error["code"], error["closing"]) == ("UNAVAILABLE", True)
        assert client.close_code() == 1001
