"""The connection: Protobuf messages over TCP or TLS, each after its length."""

import socket
import ssl
import struct
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from google.protobuf.message import DecodeError

from camrig.v1 import camrig_pb2 as pb

MAX_MESSAGE_BYTES = 1 << 20

_LENGTH = struct.Struct(">I")
_READ_BYTES = 1 << 20


class Address(NamedTuple):
    host: str
    port: int
    tls: ssl.SSLContext | None


@contextmanager
def _fatal() -> Iterator[None]:
    """Whatever fails, even a timeout, may have cut a message in two, so the stream is over."""
    try:
        yield
    except (OSError, DecodeError) as error:
        raise ConnectionError(str(error)) from error


class Connection:
    def __init__(self, address: Address, timeout: float) -> None:
        self.socket = socket.create_connection((address.host, address.port), timeout)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if address.tls:
            self.socket = address.tls.wrap_socket(self.socket, server_hostname=address.host)
        self._timeout = timeout
        self._unread = bytearray()
        self._in_use = threading.Lock()  # The thread of `keep_alive` shares the socket.
        self._closed = threading.Event()

    def close(self) -> None:
        self._closed.set()
        with self._in_use:
            self.socket.close()

    def keep_alive(self, interval: float) -> None:
        """Pings from a thread, so that the caller may be away for any time."""
        # Weakly, so that a client which is dropped without `close` still leaves.
        arguments = (weakref.WeakMethod(self.send), self._closed, interval)
        threading.Thread(target=_ping, args=arguments, name="camrig ping", daemon=True).start()

    @_fatal()
    def send(self, message: pb.ClientMessage) -> None:
        body = message.SerializeToString()
        with self._in_use:
            self.socket.settimeout(self._timeout)
            self.socket.sendall(_LENGTH.pack(len(body)) + body)

    @_fatal()
    def receive(self) -> list[pb.ServerMessage]:
        """Returns the messages that have arrived whole, without waiting."""
        with self._in_use:
            self._read()
        messages = []
        while len(self._unread) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(self._unread)[0]
            if len(self._unread) < end:
                break
            messages.append(pb.ServerMessage.FromString(bytes(self._unread[_LENGTH.size : end])))
            del self._unread[:end]
        return messages

    def _read(self) -> None:
        # TLS gives one record at a time, and a readable socket may not hold a whole one.
        self.socket.setblocking(False)
        before = len(self._unread)
        try:
            while len(self._unread) - before < _READ_BYTES:
                received = self.socket.recv(_READ_BYTES)
                if not received:
                    raise ConnectionError("the camrig server closed the connection")
                self._unread += received
        except (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
            pass
        except OSError:
            # The server's last words come first. The next read finds the end again.
            if len(self._unread) == before:
                raise


def _ping(
    send: Callable[[], Callable[[pb.ClientMessage], None] | None],
    closed: threading.Event,
    interval: float,
) -> None:
    # It is for the caller's next read to report a connection that has failed.
    with suppress(ConnectionError):
        while not closed.wait(interval) and (method := send()):
            method(pb.ClientMessage(ping=pb.Ping()))
            del method
