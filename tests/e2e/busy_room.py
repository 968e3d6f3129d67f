"""Records the yard: every rig, a level and a director, fed and driven by UDP that loses, repeats
and reorders datagrams.

As a program, it records the logs of a new set of fixtures: busy_room.py FOLDER
"""

import math
import random
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from binary_client import UdpPeer
from json_client import JsonClient
from processes import PROGRAM, REPOSITORY, Server

YARD = REPOSITORY / "tests" / "fixtures" / "format-1" / "yard.toml"
FEED_RATE = 30


def hero_at(seconds):
    """Round the yard, and behind its wall."""
    return [12 * math.sin(seconds / 2), 0, 9 * math.cos(seconds / 2) - 3]


class LossyPeer:
    """Loses a fifth of what it sends, repeats a tenth, and holds a tenth back."""

    def __init__(self, peer, seed):
        self._peer = peer
        self._random = random.Random(seed)
        self._held = []

    def send(self, message):
        datagram = self._peer.seal(message)
        luck = self._random.random()
        if luck < 0.1:
            self._held.append(datagram)
        elif luck >= 0.3:
            for sent in [datagram] * (2 if luck < 0.4 else 1) + self._held:
                self._peer.send(sent)
            self._held = []


def requests_at(share, seconds):
    """What is asked by TCP in the course of a run, by the share of it that has passed."""
    crate = {"name": "crate", "shape": "BOX", "position": [-2, 1, 5], "size": [2, 3, 2]}
    goal = {"kind": "goal", "subject": "hero", "other": "rival", "priority": 5, "impulse": 1}
    return {
        1: {"event": {**goal, "time": seconds + 1}},
        2: {"setObstacle": {"obstacle": crate}},
        3: {"setCamera": {"name": "follow", "params": {"offset": [6, 3, 6]}}},
        4: {"setPlayhead": {"camera": "orbit", "back": seconds / 2, "speed": 0.25}},
        5: {"setPlayhead": {"camera": "group", "speed": -1.5}},
        6: {"setPlayhead": {"camera": "orbit", "speed": 0}},
    }.get(share, {})


def drive(client, lossy, duration):
    start = time.monotonic()
    samples = round(duration * FEED_RATE)
    for sample in range(samples):
        t = sample / FEED_RATE
        time.sleep(max(0, start + t - time.monotonic()))
        lossy.send({"targets": {"time": t, "updates": [{"name": "hero", "position": hero_at(t)}]}})
        hand = {"sequence": sample + 1, "look": [40 * t, 10 * math.sin(t)], "zoom": math.sin(t) / 2}
        steering = {**hand, "move": [math.cos(t), 0, 0.5]}
        for subject in ({"camera": "orbit"}, {"camera": "fly"}, {"target": "player"}):
            lossy.send({"input": {**subject, **steering}})
        share, within = divmod(sample, samples // 8)
        if within == 0 and (request := requests_at(share, t)):
            client.ok(**request)


def record(folder, duration, *options, scene=YARD, program=PROGRAM):
    """Returns the yard's logs, oldest first."""
    with ExitStack() as stack:
        server = Server("serve", scene, "--record", folder, *options, program=program)
        stack.callback(server.stop)
        client = stack.enter_context(closing(JsonClient(server.port))).hello(room="yard")
        peer = stack.enter_context(closing(UdpPeer(client))).attach()
        drive(client, LossyPeer(peer, seed=1), duration)
    return sorted(folder.glob("yard-*.mcap"), key=lambda log: log.stat().st_mtime_ns)


if __name__ == "__main__":
    fixtures = Path(sys.argv[1])
    first, second = record(fixtures, 8, "--rotate-time", 6, scene=fixtures / "yard.toml")
    first.rename(fixtures / "first.mcap")
    second.rename(fixtures / "second.mcap")
    for of_empty_room in fixtures.glob("main-*.mcap"):
        of_empty_room.unlink()
