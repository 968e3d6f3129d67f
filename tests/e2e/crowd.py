"""Spectators who come and go, by every transport. A tenth of them stall or send rubbish."""

import json
import random
import socket
import time
from collections import Counter
from contextlib import suppress
from types import SimpleNamespace

from binary_client import UdpPeer, serialize, with_length
from http_client import TEXT, UPGRADE, request_head, websocket_frame
from processes import PATIENCE

HELLO = {"hello": {"version": 1}}
ROUND_SECONDS = 0.1


def json_line(message):
    return json.dumps(message).encode() + b"\n"


# How each opens, and how it frames a message.
TRANSPORTS = {
    "json": (b"", json_line),
    "binary": (b"", lambda message: with_length(serialize(message))),
    "websocket": (request_head("/ws", UPGRADE), lambda m: websocket_frame(TEXT, json_line(m))),
}


def drain(connection):
    """Returns how many bytes were waiting. Raises ConnectionError at the end of a stream."""
    total = 0
    with suppress(BlockingIOError):
        while count := len(connection.recv(1 << 16)):
            total += count
        raise ConnectionError
    return total


class Spectator:
    def __init__(self, port, luck, cameras):
        self.luck = luck
        self.manner = luck.choices(["good", "stalled", "rubbish"], [90, 5, 5])[0]
        self.leaves_at = time.monotonic() + luck.uniform(1, 120)
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.udp = None
        self.received = 0
        transport = luck.choice(list(TRANSPORTS))
        opening, self.encode = TRANSPORTS[transport]
        self.socket.sendall(opening + self.encode(HELLO))
        if transport == "json" and luck.random() < 0.7:
            self.attach_udp()
        watched = [luck.choice(cameras)]
        if luck.random() < 0.1:
            watched = ["mine"]
            self.send({"setCamera": {"name": "mine", "rig": "orbit", "params": {"target": "ball"}}})
        wish = {"cameras": watched, "udp": bool(self.udp), "targets": luck.random() < 0.05}
        self.send({"subscribe": wish})
        self.socket.setblocking(False)

    def attach_udp(self):
        with self.socket.makefile("rb") as stream:
            welcome = json.loads(stream.readline())["welcome"]
        self.udp = UdpPeer(SimpleNamespace(welcome=welcome, socket=self.socket)).attach()
        self.udp.socket.setblocking(False)

    def send(self, message):
        self.socket.sendall(self.encode(message))

    def take_turn(self):
        if self.manner == "stalled":
            if self.luck.random() < 0.05:
                self.send({"describe": {}})  # Long replies, which it will never read.
            return
        self.received += drain(self.socket) + (drain(self.udp.socket) if self.udp else 0)
        if self.manner == "rubbish":
            self.send_rubbish()
        elif self.luck.random() < ROUND_SECONDS:
            if self.udp:
                self.udp.send({"attach": {}})
            else:
                self.send({"ping": {}})

    def send_rubbish(self):
        noise = self.luck.randbytes(self.luck.randrange(1, 1200))
        if self.udp:
            self.udp.socket.send(noise)
        if self.luck.random() < 0.01:
            self.socket.sendall(noise)
        else:
            self.send({"removeTarget": {"name": noise[:40].hex()}})

    def leave(self):
        self.socket.close()
        if self.udp:
            self.udp.close()


def run_crowd(port, cameras, size, seconds):
    """Returns how many visits there were of each manner, and how they ended."""
    luck = random.Random(1)
    visits = Counter()
    present = []
    end = time.monotonic() + seconds
    while (now := time.monotonic()) < end:
        present += [Spectator(port, luck, cameras) for _ in range(min(size - len(present), 20))]
        for spectator in list(present):
            try:
                spectator.take_turn()
                ending = "left" if now >= spectator.leaves_at else None
            except (ConnectionError, BlockingIOError):
                ending = "was closed"
            if ending:
                starved = spectator.manner == "good" and spectator.received < 2000
                visits[spectator.manner, "got no poses" if starved else ending] += 1
                spectator.leave()
                present.remove(spectator)
        time.sleep(max(0, now + ROUND_SECONDS - time.monotonic()))
    for spectator in present:
        spectator.leave()
    return visits
