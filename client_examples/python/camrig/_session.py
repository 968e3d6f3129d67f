"""One welcomed connection and its UDP socket: matches replies to requests, and queues the rest."""

import math
import selectors
import time
from collections import deque
from collections.abc import Callable

from camrig import _tcp, _udp
from camrig.errors import ServerError
from camrig.v1 import camrig_pb2 as pb

# Past these, the oldest frames and the newest errors are dropped.
_QUEUED_FRAMES = 4096
_QUEUED_ERRORS = 64

# Selectors refuse a timeout of infinity.
_LONGEST_WAIT_SECONDS = 60.0


class Session:
    def __init__(self, host: str, port: int, hello: pb.Hello, udp: bool, timeout: float) -> None:
        self._timeout = timeout
        self.frames: deque[pb.Frame] = deque(maxlen=_QUEUED_FRAMES)
        self._errors: deque[ServerError] = deque()
        self._request_id = 0
        self._reply: pb.ServerMessage | None = None
        self._datagrams: _udp.Datagrams | None = None
        self._connection = _tcp.Connection(host, port, timeout)
        self._selector = selectors.DefaultSelector()
        try:
            self._selector.register(self._connection.socket, selectors.EVENT_READ, self._connection)
            self.welcome = self.request(pb.ClientMessage(hello=hello)).welcome
            if udp:
                self._attach()
        except BaseException:
            self.close()
            raise

    @property
    def udp(self) -> bool:
        return self._datagrams is not None

    @property
    def max_message_bytes(self) -> int:
        """The most that `send` can carry by its usual transport."""
        return _udp.MAX_MESSAGE_BYTES if self.udp else _tcp.MAX_MESSAGE_BYTES

    def close(self) -> None:
        self._selector.close()
        self._connection.socket.close()
        if self._datagrams:
            self._datagrams.socket.close()

    def send(self, *messages: pb.ClientMessage) -> None:
        """Sends messages that need no reply, then raises any error about earlier ones."""
        self._require_open()
        for message in messages:
            # One that is too large goes by the connection, where the server can say what is wrong.
            if self._datagrams and message.ByteSize() <= _udp.MAX_MESSAGE_BYTES:
                self._datagrams.send(message)
            else:
                self._connection.send(message)
        self._read(0)
        self._raise_queued_error()

    def request(self, message: pb.ClientMessage) -> pb.ServerMessage:
        """Sends a message by the connection, and waits for its reply."""
        message.id = self._next_request()
        self._connection.send(message)
        self._read_until(lambda: self._reply is not None, self._timeout)
        return self._take_reply()

    def ping(self) -> pb.Pong:
        """Pings by the transport that frames take. `client_time` is `time.perf_counter()`."""

        def ping_now() -> pb.Ping:
            return pb.Ping(client_time=time.perf_counter())

        if not self._datagrams:
            return self.request(pb.ClientMessage(ping=ping_now())).pong
        request_id = self._next_request()
        for _ in range(math.ceil(self._timeout / _udp.RETRY_SECONDS)):
            self._datagrams.send(pb.ClientMessage(id=request_id, ping=ping_now()))
            if self._read_until(lambda: self._reply is not None, _udp.RETRY_SECONDS):
                break
        return self._take_reply().pong

    def wait_for_frames(self, timeout: float) -> bool:
        """Reads until `frames` has something in it. Raises any error that answers no request."""
        self._require_open()
        self._read_until(lambda: bool(self.frames or self._errors), timeout)
        self._raise_queued_error()
        return bool(self.frames)

    def _attach(self) -> None:
        datagrams = self._datagrams = _udp.Datagrams(self._connection.socket, self.welcome)
        self._selector.register(datagrams.socket, selectors.EVENT_READ, datagrams)
        if not self._read_until(lambda: datagrams.attached, self._timeout):
            raise TimeoutError("the camrig server answers by TCP but not by UDP; is UDP blocked?")

    def _require_open(self) -> None:
        if self._connection.socket.fileno() < 0:
            raise ConnectionError("the connection to the camrig server is closed")

    def _next_request(self) -> int:
        self._require_open()
        self._request_id = (self._request_id + 1) % (1 << 32)
        self._reply = None
        return self._request_id

    def _take_reply(self) -> pb.ServerMessage:
        if self._reply is None:
            raise TimeoutError(f"the camrig server did not answer within {self._timeout} s")
        if self._reply.HasField("error"):
            raise ServerError(self._reply.error)
        return self._reply

    def _raise_queued_error(self) -> None:
        if self._errors:
            raise self._errors.popleft()

    def _read_until(self, done: Callable[[], bool], timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        self._read(0)
        while not done() and (left := deadline - time.monotonic()) > 0:
            self._read(left)
        return done()

    def _read(self, timeout: float) -> None:
        """Waits at most `timeout` for either socket, and sorts what has arrived."""
        longest = self._datagrams.keep_alive() if self._datagrams else _LONGEST_WAIT_SECONDS
        for ready, _ in self._selector.select(min(timeout, longest)):
            for message in ready.data.receive():
                self._sort(message)

    def _sort(self, message: pb.ServerMessage) -> None:
        if message.HasField("frame"):
            self.frames.append(message.frame)
        elif message.error.closing:
            self.close()
            raise ServerError(message.error)
        elif message.HasField("id") and message.id == self._request_id:
            self._reply = message
        elif message.HasField("error") and len(self._errors) < _QUEUED_ERRORS:
            self._errors.append(ServerError(message.error))
