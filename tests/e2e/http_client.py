"""HTTP and WebSocket on a raw socket, written from the RFCs, and free to break their rules."""

import json
from http.client import parse_headers
from typing import NamedTuple

from binary_client import parse, serialize
from json_client import JsonClient, open_stream

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10

# The key is the worked example in RFC 6455, section 1.3.
UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


class Response(NamedTuple):
    status: int
    headers: dict
    body: bytes


def request_head(path, headers=None, method="GET"):
    """A header whose value is None is left out."""
    fields = {"Host": "127.0.0.1", **(headers or {})}
    lines = [f"{name}: {value}" for name, value in fields.items() if value is not None]
    return "\r\n".join([f"{method} {path} HTTP/1.1", *lines, "", ""]).encode()


def read_response(stream, method="GET"):
    version, status, _ = stream.readline().split(b" ", 2)
    assert version == b"HTTP/1.1"
    headers = parse_headers(stream)
    length = 0 if method == "HEAD" or status == b"101" else int(headers["Content-Length"])
    return Response(int(status), headers, stream.read(length))


def websocket_frame(opcode, payload=b"", final=True, masked=True):
    size = len(payload)
    code, width = (size, 0) if size < 126 else (126, 2) if size < 65536 else (127, 8)
    head = bytes([final << 7 | opcode, masked << 7 | code])
    head += size.to_bytes(width, "big") if width else b""
    if not masked:
        return head + payload
    mask = b"\x37\xfa\x21\x3d"
    return head + mask + bytes(byte ^ mask[index % 4] for index, byte in enumerate(payload))


class HttpClient:
    def __init__(self, port, **stream):
        self.socket = open_stream(port, **stream)
        self.stream = self.socket.makefile("rb")

    def close(self):
        self.stream.close()
        self.socket.close()

    def exchange(self, raw, method="GET"):
        self.socket.sendall(raw)
        return read_response(self.stream, method)

    def fetch(self, path, headers=None, method="GET"):
        return self.exchange(request_head(path, headers, method), method)


class TextWebSocket(JsonClient):
    """Takes and returns the same dicts as JsonClient. `first` is sent along with the handshake."""

    opcode = TEXT
    dump = staticmethod(lambda message: json.dumps(message).encode())
    load = staticmethod(json.loads)

    def __init__(self, port, first=b"", **stream):
        super().__init__(port, **stream)
        self.send_bytes(request_head("/ws", UPGRADE) + first)
        assert read_response(self._stream).status == 101

    def encode(self, message):
        return websocket_frame(self.opcode, self.dump(message))

    def receive_frame(self):
        """The opcode and the payload."""
        first, size = self._stream.read(2)
        assert first >> 4 == 0b1000, "a frame is fragmented, or has a reserved bit"
        assert size < 128, "a server must not mask"
        if size >= 126:
            size = int.from_bytes(self._stream.read(2 if size == 126 else 8), "big")
        return first & 0xF, self._stream.read(size)

    def receive(self):
        opcode, payload = self.receive_frame()
        assert opcode == self.opcode, payload
        return self.load(payload)

    def close_code(self):
        """The code of the close frame, which must come next and be the last thing sent."""
        opcode, payload = self.receive_frame()
        assert opcode == CLOSE, payload
        assert self._stream.read() == b""
        return int.from_bytes(payload[:2], "big")


class BinaryWebSocket(TextWebSocket):
    opcode = BINARY
    dump = staticmethod(serialize)
    load = staticmethod(parse)
