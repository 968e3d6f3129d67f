"""Raw binary clients, by TCP and UDP. They share only the generated messages with the real one."""

import hashlib
import hmac
import json
import select
import socket
from base64 import b64decode

from google.protobuf import json_format

from camrig.v1 import camrig_pb2 as pb
from json_client import JsonClient
from processes import PATIENCE


def serialize(message):
    return json_format.Parse(json.dumps(message), pb.ClientMessage()).SerializeToString()


def parse(raw):
    message = pb.ServerMessage.FromString(raw)
    return json_format.MessageToDict(message, including_default_value_fields=True)


def with_length(raw):
    return len(raw).to_bytes(4, "big") + raw


class BinaryClient(JsonClient):
    """Takes and returns the same dicts as JsonClient."""

    def encode(self, message):
        return with_length(serialize(message))

    def receive(self):
        length = self._stream.read(4)
        return parse(self._stream.read(int.from_bytes(length, "big"))) if length else None

    def receive_message(self):
        """As `receive`, but not made a dict, which is slow for a long one."""
        length = int.from_bytes(self._stream.read(4), "big")
        return pb.ServerMessage.FromString(self._stream.read(length))


class UdpPeer:
    """The UDP side of a welcomed client, driven one datagram at a time."""

    def __init__(self, client, host="127.0.0.1", source=""):
        self.number = client.welcome["client"]
        self.key = b64decode(client.welcome["udpKey"])
        self.sequence = 0
        self.sizes_received = []
        self._server = (host, client.socket.getpeername()[1])
        self._source = source
        self._sockets = []
        self.change_port()

    def close(self):
        for opened in self._sockets:
            opened.close()

    def change_port(self):
        """Goes on from a new socket. The old one stays open, so that the port really differs."""
        family = socket.AF_INET6 if ":" in self._server[0] else socket.AF_INET
        self.socket = socket.socket(family, socket.SOCK_DGRAM)
        self.socket.settimeout(PATIENCE)
        self.socket.bind((self._source, 0))
        self.socket.connect(self._server)
        self._sockets.append(self.socket)

    def seal(self, message, sequence=None):
        """A tagged Datagram, with the next sequence number unless one is given."""
        if sequence is None:
            self.sequence = sequence = self.sequence + 1
        body = serialize(message)
        signed = self.number.to_bytes(4, "big") + sequence.to_bytes(8, "big") + body
        tag = hmac.new(self.key, signed, hashlib.sha256).digest()
        return pb.Datagram(client=self.number, sequence=sequence, message=body, tag=tag)

    def send(self, message):
        """Sends a dict or a Datagram, and returns the number of bytes."""
        datagram = self.seal(message) if isinstance(message, dict) else message
        return self.socket.send(datagram.SerializeToString())

    def receive(self):
        raw = self.socket.recv(65536)
        self.sizes_received.append(len(raw))
        return parse(raw)

    def has_mail(self):
        return bool(select.select([self.socket], [], [], 0)[0])

    def reply(self):
        """The next datagram that is not a frame."""
        for _ in range(PATIENCE * 60):
            if "frame" not in (message := self.receive()):
                return message
        raise AssertionError("only frames came")

    def attach(self):
        self.send({"attach": {}})
        self.send({"attach": {"nonce": self.reply()["challenge"]["nonce"]}})
        assert self.reply() == {"attached": {}}
        return self

    def expect_silence(self):
        """Pings, and fails if anything sent before was answered."""
        self.send({"ping": {"clientTime": -1}})
        assert self.reply()["pong"]["clientTime"] == -1
