"""One welcomed connection and its UDP socket: matches replies to requests, and queues the rest."""

import math
import selectors
import time
from collections.abc import Callable

from camrig import _tcp, _udp
from camrig.errors import ServerError
from camrig.v1 import camrig_pb2 as pb

# A silent connection is pinged, and is given up if the silence goes on.
_PING_AFTER_SECONDS = 5.0
_PING_PATIENCE_SECONDS = 10.0
_PINGS_IN_IDLE_TIME = 3

# So that a long wait still looks out for that silence.
_LONGEST_WAIT_SECONDS = 1.0


class Session:
    def __init__(self, address: _tcp.Address, hello: pb.Hello, udp: bool, timeout: float) -> None:
        self._timeout = timeout
        self._unasked: list[tuple[pb.ServerMessage, float]] = []
        self._heard_at = time.monotonic()
        self._pinged_at: float | None = None
        self._request_id = 0
        self._reply: pb.ServerMessage | None = None
        self._datagrams: _udp.Datagrams | None = None
        self._connection = _tcp.Connection(address, timeout)
        self._selector = selectors.DefaultSelector()
        try:
            self._selector.register(self._connection.socket, selectors.EVENT_READ, self._connection)
            self.welcome = self.request(pb.ClientMessage(hello=hello)).welcome
            if self.welcome.idle_time > 0:
                self._connection.keep_alive(self.welcome.idle_time / _PINGS_IN_IDLE_TIME)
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
        self._connection.close()
        if self._datagrams:
            self._datagrams.socket.close()

    def send(self, *messages: pb.ClientMessage) -> None:
        """Sends messages that need no reply."""
        for message in messages:
            may_be_lost = message.WhichOneof("body") in ("targets", "input")
            # One that is too large goes by the connection, where the server can say what is wrong.
            if self._datagrams and may_be_lost and message.ByteSize() <= _udp.MAX_MESSAGE_BYTES:
                self._datagrams.send(message)
            else:
                self._connection.send(message)

    def request(self, message: pb.ClientMessage, extra_patience: float = 0) -> pb.ServerMessage:
        """Sends a message by the connection, and waits for its reply."""
        message.id = self._next_request()
        self._connection.send(message)
        self._read_until(lambda: self._reply is not None, self._timeout + extra_patience)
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

    def read(self, timeout: float) -> None:
        """Waits at most `timeout` for either socket, and sorts what has arrived."""
        longest = self._datagrams.keep_alive() if self._datagrams else _LONGEST_WAIT_SECONDS
        for ready, _ in self._selector.select(min(timeout, longest)):
            if ready.data is self._connection:
                self._heard_at, self._pinged_at = time.monotonic(), None
            arrival = time.perf_counter()
            for message in ready.data.receive():
                self._sort(message, arrival)
        self._check_silence()

    def take_unasked(self) -> list[tuple[pb.ServerMessage, float]]:
        """The messages that answer no request, each with its `time.perf_counter()` of arrival."""
        unasked, self._unasked = self._unasked, []
        return unasked

    def _attach(self) -> None:
        datagrams = self._datagrams = _udp.Datagrams(self._connection.socket, self.welcome)
        self._selector.register(datagrams.socket, selectors.EVENT_READ, datagrams)
        if not self._read_until(lambda: datagrams.attached, self._timeout):
            raise TimeoutError("the camrig server answers by TCP but not by UDP; is UDP blocked?")

    def _next_request(self) -> int:
        self._request_id = (self._request_id + 1) % (1 << 32)
        self._reply = None
        return self._request_id

    def _take_reply(self) -> pb.ServerMessage:
        if self._reply is None:
            raise TimeoutError(f"the camrig server did not answer within {self._timeout} s")
        if self._reply.HasField("error"):
            raise ServerError(self._reply.error)
        return self._reply

    def _read_until(self, done: Callable[[], bool], timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        self.read(0)
        while not done() and (left := deadline - time.monotonic()) > 0:
            self.read(left)
        return done()

    def _check_silence(self) -> None:
        # Patience runs from the ping, since the caller may have been away for most of the silence.
        now = time.monotonic()
        if self._pinged_at is None:
            if now - self._heard_at >= _PING_AFTER_SECONDS:
                self._pinged_at = now
                self._connection.send(pb.ClientMessage(ping=pb.Ping()))
        elif now - self._pinged_at >= _PING_PATIENCE_SECONDS:
            raise ConnectionError(f"it has been silent for {now - self._heard_at:.0f} s")

    def _sort(self, message: pb.ServerMessage, arrival: float) -> None:
        if message.error.closing:
            raise ServerError(message.error)
        if message.HasField("id") and message.id == self._request_id:
            self._reply = message
        else:
            self._unasked.append((message, arrival))
