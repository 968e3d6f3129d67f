"""The connection: Protobuf messages over TCP, each after its length."""

import socket
import struct
from collections.abc import Iterator
from contextlib import contextmanager

from google.protobuf.message import DecodeError

from camrig.v1 import camrig_pb2 as pb

MAX_MESSAGE_BYTES = 1 << 20

_LENGTH = struct.Struct(">I")
_READ_BYTES = 1 << 20


@contextmanager
def _fatal() -> Iterator[None]:
    """Whatever fails, even a timeout, may have cut a message in two, so the stream is over."""
    try:
        yield
    except (OSError, DecodeError) as error:
        raise ConnectionError(str(error)) from error


class Connection:
    def __init__(self, host: str, port: int, timeout: float) -> None:
        self.socket = socket.create_connection((host, port), timeout)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._unread = bytearray()

    @_fatal()
    def send(self, message: pb.ClientMessage) -> None:
        body = message.SerializeToString()
        self.socket.sendall(_LENGTH.pack(len(body)) + body)

    @_fatal()
    def receive(self) -> list[pb.ServerMessage]:
        """Reads once, and returns the messages that this completes. The socket must be readable."""
        received = self.socket.recv(_READ_BYTES)
        if not received:
            raise ConnectionError("the camrig server closed the connection")
        self._unread += received

        messages = []
        while len(self._unread) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(self._unread)[0]
            if len(self._unread) < end:
                break
            messages.append(pb.ServerMessage.FromString(bytes(self._unread[_LENGTH.size : end])))
            del self._unread[:end]
        return messages
