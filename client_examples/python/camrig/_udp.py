"""The UDP side of a session: tags, the address challenge, keep-alives and late frames."""

import hmac
import socket
import struct
import time
from contextlib import suppress

from google.protobuf.message import DecodeError

from camrig.v1 import camrig_pb2 as pb

_DATAGRAM_BYTES = 1200
_ENVELOPE_BYTES = 54
MAX_MESSAGE_BYTES = _DATAGRAM_BYTES - _ENVELOPE_BYTES

RETRY_SECONDS = 0.1
_KEEP_ALIVE_SECONDS = 1.0

# So that a read ends even if datagrams come faster than Python can take them.
_DATAGRAMS_PER_READ = 1024


def seal(key: bytes, client: int, sequence: int, message: bytes) -> bytes:
    """Wraps a serialized ClientMessage in a tagged Datagram."""
    tag = hmac.digest(key, struct.pack(">IQ", client, sequence) + message, "sha256")
    datagram = pb.Datagram(client=client, sequence=sequence, message=message, tag=tag)
    return bytes(datagram.SerializeToString())


class Datagrams:
    def __init__(self, connection: socket.socket, welcome: pb.Welcome) -> None:
        self.socket = socket.socket(connection.family, socket.SOCK_DGRAM)
        self.socket.connect(connection.getpeername())
        self.socket.setblocking(False)
        self.attached = False
        self._welcome = welcome
        self._sequence = 0
        self._nonce = b""
        self._attach_sent_at = float("-inf")
        self._newest_tick = 0
        self._parts_seen: set[int] = set()

    def send(self, message: pb.ClientMessage) -> None:
        self._sequence += 1
        body = message.SerializeToString()
        # A full buffer or a dead network is only one more way to lose a datagram. It is for the
        # connection to say that the server has gone.
        with suppress(OSError):
            self.socket.send(
                seal(self._welcome.udp_key, self._welcome.client, self._sequence, body)
            )

    def keep_alive(self) -> float:
        """Sends an Attach if one is due, and returns the seconds until the next."""
        interval = _KEEP_ALIVE_SECONDS if self.attached else RETRY_SECONDS
        wait = self._attach_sent_at + interval - time.monotonic()
        if wait > 0:
            return wait
        self._attach()
        return interval

    def receive(self) -> list[pb.ServerMessage]:
        """Returns the pongs and fresh frames that have arrived, and answers any challenge."""
        messages = []
        for _ in range(_DATAGRAMS_PER_READ):
            try:
                message = pb.ServerMessage.FromString(self.socket.recv(_DATAGRAM_BYTES))
            except OSError:
                break
            except DecodeError:
                continue
            match message.WhichOneof("body"):
                case "challenge":
                    self.attached = False
                    self._nonce = message.challenge.nonce
                    self._attach()
                case "attached":
                    self.attached = True
                case "frame" if self._admit(message.frame):
                    messages.append(message)
                case "pong":
                    messages.append(message)
        return messages

    def _attach(self) -> None:
        self._attach_sent_at = time.monotonic()
        self.send(pb.ClientMessage(attach=pb.Attach(nonce=self._nonce)))

    def _admit(self, frame: pb.Frame) -> bool:
        """Notes a frame. False if it is a repeat, or a later tick has overtaken it."""
        if frame.tick > self._newest_tick:
            self._newest_tick = frame.tick
            self._parts_seen.clear()
        if frame.tick < self._newest_tick or frame.part in self._parts_seen:
            return False
        self._parts_seen.add(frame.part)
        return True
