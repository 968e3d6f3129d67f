"""For `./dev soak`: a spectator's frame times beside each flood, as docs/limits.md has them.

flood_soak.py [WORD] runs the floods whose names have that word. The server is in a network
namespace, so that the flood can come from an address that is not loopback.
"""

import json
import multiprocessing
import os
import selectors
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

from binary_client import UdpPeer
from exhaustion import limits_met
from json_client import JsonClient
from measures import usage_of
from namespace import ISOLATED, OTHER_V4, V4
from processes import Server
from tokens import TOKENS, write_tokens

SECONDS = 8
TICK_RATE = 60
CAMERAS, TARGETS = 1000, 200


def line(message):
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def join(port, role, host=V4):
    return JsonClient(port, host=host).hello(token=TOKENS[role])


def flood(role, connections, raw, port):
    """Writes `raw` on each connection as fast as the server takes it, and reads all it sends."""
    ready = selectors.DefaultSelector()
    for _ in range(connections):
        opened = join(port, role).socket
        opened.setblocking(False)
        ready.register(opened, selectors.EVENT_READ | selectors.EVENT_WRITE, [b""])
    while True:
        for key, events in ready.select():
            with suppress(BlockingIOError):
                if events & selectors.EVENT_READ:
                    key.fileobj.recv(2**20)
                if events & selectors.EVENT_WRITE:
                    rest = key.data[0] or memoryview(raw)
                    key.data[0] = rest[key.fileobj.send(rest) :]


def forge(port):
    peer = UdpPeer(join(port, "spectator"), V4)
    datagram = peer.seal({"ping": {}})
    datagram.message = bytes(60000)
    raw = datagram.SerializeToString()
    while True:
        peer.socket.send(raw)


def take_frames(requests_of, port):
    """Each of 64 spectators sends `requests_of(its number)`, and then reads all that comes."""
    ready = selectors.DefaultSelector()
    clients = [join(port, "spectator") for _ in range(64)]
    peers = [UdpPeer(client, V4).attach() for client in clients]
    for number, client in enumerate(clients):
        client.send_bytes(b"".join(map(line, requests_of(number))))
        ready.register(client.socket, selectors.EVENT_READ)
    while peers:
        for key, _ in ready.select():
            assert key.fileobj.recv(2**20), "the server closed a connection"


def every_camera(_, **more):
    return [{"subscribe": {"all": True, **more}}]


def all_but_one_camera(number):
    return [{"subscribe": {"cameras": [f"c{n}" for n in range(CAMERAS) if n != number]}}]


def dear_cameras(_):
    params = {"foresight": 256 / TARGETS / 4}  # The most that `own_target_foresight` allows.
    return [{"setCamera": {"name": n, "rig": "group", "params": params}} for n in "abcd"]


def fill(operator):
    def walker(number):
        points = [[number, 0, 0], [number, 0, 1000]]
        return {"setTarget": {"name": f"t{number}", "mover": "path", "params": {"points": points}}}

    def camera(number):
        params = {"target": f"t{number % TARGETS}"}
        return {"setCamera": {"name": f"c{number}", "rig": "follow", "params": params}}

    requests = [*map(walker, range(TARGETS)), *map(camera, range(CAMERAS))]
    assert not any(limits_met(operator, requests))


PINGS = line({"ping": {}}) * 4096
DESCRIBES = line({"describe": {}}) * 4096
LONG = line(
    {"setCamera": {"name": "x", "rig": "fly", "params": {"position": [0.123456789] * 65000}}}
)
IN_A_SMALL_ROOM = {
    "None": lambda _: time.sleep(2 * SECONDS),
    "A spectator's pings": partial(flood, "spectator", 1, PINGS),
    "A spectator's `describe`": partial(flood, "spectator", 1, DESCRIBES),
    "`describe` on 64 connections": partial(flood, "spectator", 64, DESCRIBES),
    "An operator's `setCamera` with 65,000 values": partial(flood, "operator", 1, LONG),
    "Forged datagrams of 60 KB": forge,
}
IN_A_LARGE_ROOM = {
    "Large room: none": IN_A_SMALL_ROOM["None"],
    "Large room: `describe` on 64 connections": partial(flood, "spectator", 64, DESCRIBES),
    "Large room: 64 take every camera": partial(take_frames, every_camera),
    "Large room: 64 take every camera by UDP": partial(
        take_frames, partial(every_camera, udp=True)
    ),
    "Large room: 64 take a different 999 cameras": partial(take_frames, all_but_one_camera),
    "Large room: 64 make 4 own `group` cameras of every target": partial(take_frames, dear_cameras),
}


def figures_beside(nuisance, token_file, is_large):
    with ExitStack() as stack:
        server = Server("serve", "--host", "::", "--tokens", token_file, "--spectator-cameras", 4)
        stack.callback(server.stop)
        operator = stack.enter_context(closing(join(server.port, "operator", OTHER_V4)))
        spectator = stack.enter_context(closing(join(server.port, "spectator", OTHER_V4)))
        operator.film("tv").ok(subscribe={})
        if is_large:
            fill(operator)
        spectator.ok(subscribe={"cameras": ["tv"]})

        def watch(seconds):
            end = time.monotonic() + seconds
            while time.monotonic() < end:
                yield spectator.ticks(1)[0], time.monotonic()

        punctual = min(when - tick / TICK_RATE for tick, when in watch(1))
        other = multiprocessing.Process(target=nuisance, args=[server.port])
        other.start()
        stack.callback(other.join)
        stack.callback(other.terminate)
        cpu_before = usage_of(server).tick_cpu
        frames = list(watch(SECONDS))
        busy = (usage_of(server).tick_cpu - cpu_before) / 1e6 / SECONDS
        assert other.is_alive(), "the flood ended early"
    late = sorted(max(0, 1000 * (when - tick / TICK_RATE - punctual)) for tick, when in frames)
    missed = frames[-1][0] - frames[0][0] + 1 - len(frames)
    times = (f"{late[int(share * (len(late) - 1))]:.1f} ms" for share in (0.5, 0.99, 1))
    return [*times, str(missed), f"{busy:.0%}"]


def main(word=""):
    print("| Flood | Median | 99th percentile | Worst | Ticks missed | Thread busy |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        tokens = write_tokens(Path(folder) / "tokens.toml")
        for name, nuisance in (IN_A_SMALL_ROOM | IN_A_LARGE_ROOM).items():
            if word in name:
                figures = figures_beside(nuisance, tokens, name in IN_A_LARGE_ROOM)
                print(f"| {name} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    if "CAMRIG_TEST_IN_NAMESPACE" not in os.environ:
        os.environ["CAMRIG_TEST_IN_NAMESPACE"] = "1"
        os.execvp(ISOLATED[0], [*ISOLATED, sys.executable, *sys.argv])
    main(*sys.argv[1:])
