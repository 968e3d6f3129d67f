"""A client that speaks JSON lines, as `nc` would, and shares no code with the real clients."""

import json
import socket
import time
from collections import deque

from processes import PATIENCE


def open_stream(port, host="127.0.0.1", tls=None, receive_buffer=None):
    """A connected socket. `tls` is an ssl.SSLContext, and then a close must come by TLS too."""
    opened = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    if receive_buffer:
        opened.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    opened.settimeout(PATIENCE)
    opened.connect((host, port))
    if tls:
        return tls.wrap_socket(opened, server_hostname=host, suppress_ragged_eofs=False)
    return opened


class JsonClient:
    """Messages are plain dicts. Frames and other messages are read as two separate streams."""

    def __init__(self, port, **stream):
        self.socket = open_stream(port, **stream)
        self.welcome = None
        self._stream = self.socket.makefile("rb")
        self._frames = deque()
        self._replies = deque()
        self._last_id = 0

    def close(self):
        self._stream.close()
        self.socket.close()

    def encode(self, message):
        return json.dumps(message).encode() + b"\n"

    def send(self, message):
        self.send_bytes(self.encode(message))

    def send_bytes(self, raw):
        self.socket.sendall(raw)

    def receive(self):
        """The next message on the socket, or None once the server has closed it."""
        line = self._stream.readline()
        return json.loads(line) if line else None

    def reply(self):
        """The next message that is not a frame."""
        return self._next(self._replies)

    def frame(self, where=lambda frame: True):
        """The body of the next frame that satisfies `where`."""
        deadline = time.monotonic() + PATIENCE
        while not where(frame := self._next(self._frames)["frame"]):
            assert time.monotonic() < deadline, f"no such frame; the last was {frame}"
        return frame

    def pose(self, where=lambda pose: True):
        """The first pose of the next frame in which that pose satisfies `where`."""
        return self.frame(lambda frame: where(frame["poses"][0]))["poses"][0]

    def ask(self, **body):
        """Sends a request with a new id, and returns the reply, which must come next."""
        self._last_id += 1
        self.send({"id": self._last_id, **body})
        reply = self.reply()
        assert reply.pop("id", None) == self._last_id, reply
        return reply

    def ok(self, **body):
        reply = self.ask(**body)
        assert reply == {"ok": {}}, reply

    def refused(self, **body):
        """Returns the error that answers a request."""
        reply = self.ask(**body)
        assert "error" in reply, reply
        return reply["error"]

    def hello(self, **fields):
        reply = self.ask(hello={"version": 1, **fields})
        assert "welcome" in reply, reply
        self.welcome = reply["welcome"]
        return self

    def describe(self):
        return self.ask(describe={"skipCatalogue": True})["description"]

    def set_camera(self, name, rig="", **params):
        self.ok(setCamera={"name": name, "rig": rig, "params": params})

    def place(self, name, position, **fields):
        self.ok(targets={"updates": [{"name": name, "position": position, **fields}]})

    def film(self, *cameras, **subscription):
        """Subscribes to new cameras that stand at (0, 5, 10) and look at `hero`, at the origin."""
        self.place("hero", [0, 0, 0])
        for name in cameras:
            self.set_camera(name, "follow", target="hero", offset=[0, 5, 10], smoothing=0, delay=0)
        self.ok(subscribe={"cameras": cameras, **subscription})
        return self

    def ticks(self, count):
        """The numbers of the next frames."""
        return [int(self.frame()["tick"]) for _ in range(count)]

    def catch_up(self):
        """Reads frames up to the first whose tick runs after this call, and returns them all."""
        now = int(self.describe()["tick"])
        frames = [self.frame()]
        while int(frames[-1]["tick"]) <= now:
            frames.append(self.frame())
        return frames

    def _next(self, queue):
        deadline = time.monotonic() + PATIENCE
        while not queue:
            message = self.receive()
            assert message is not None, "the server closed the connection"
            assert time.monotonic() < deadline, f"the server sends only the likes of {message}"
            (self._frames if "frame" in message else self._replies).append(message)
        return queue.popleft()
