"""The connection: Protobuf messages over TCP, each after its length."""

import socket
import struct

from camrig.v1 import camrig_pb2 as pb

MAX_MESSAGE_BYTES = 1 << 20

_LENGTH = struct.Struct(">I")
_READ_BYTES = 1 << 20


class Connection:
    def __init__(self, host: str, port: int, timeout: float) -> None:
        self.socket = socket.create_connection((host, port), timeout)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._unread = bytearray()

    def send(self, message: pb.ClientMessage) -> None:
        body = message.SerializeToString()
        self.socket.sendall(_LENGTH.pack(len(body)) + body)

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
