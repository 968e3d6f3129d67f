"""For tests that use a resource up. `./dev soak` sets CAMRIG_FULL_SIZE, for the default limits."""

import os
import re
import resource
import socket
import threading
import time
from contextlib import closing, contextmanager, suppress
from functools import cache
from itertools import islice
from pathlib import Path

from json_client import JsonClient
from processes import PATIENCE, run
from tokens import TOKENS

FULL_SIZE = bool(os.environ.get("CAMRIG_FULL_SIZE"))
KIB, MIB, GIB = 2**10, 2**20, 2**30


@cache
def default_limits():
    rows = re.findall(r"`(\w+)` \| ([\d.]+) ?(\w*)", run("limits").stdout)
    scales = {"KiB": KIB, "MiB": MIB, "GiB": GIB}
    return {
        name: float(number) if "." in number else int(number) * scales.get(unit, 1)
        for name, number, unit in rows
    }


def size_of(name, small):
    """The size to test a limit at, and the arguments that give it to a server."""
    return (default_limits()[name], []) if FULL_SIZE else (small, ["--limit", f"{name}={small}"])


def memory_of(server, kind="VmRSS"):
    status = Path(f"/proc/{server.pid}/status").read_text()
    return int(re.search(rf"{kind}:\s+(\d+)", status)[1]) * KIB


def is_sanitized(server):
    """A sanitizer maps terabytes, and holds on to what is freed."""
    return memory_of(server, "VmSize") > 1024 * GIB


def cap(server, memory=GIB if FULL_SIZE else 64 * MIB):
    """The kernel ends the server if it grows by more than `memory`, or runs for too long."""
    seconds = 10 * PATIENCE if FULL_SIZE else PATIENCE
    resource.prlimit(server.pid, resource.RLIMIT_CPU, (seconds, seconds))
    if not is_sanitized(server):
        most = memory_of(server, "VmData") + memory
        resource.prlimit(server.pid, resource.RLIMIT_DATA, (most, most))


def assert_names(error, limit, closing=False):
    assert (error["limit"], error["closing"]) == (limit, closing), error
    assert error["message"].endswith(f"({limit})")


def limits_met(client, requests):
    """Sends each request, and lists the limits that refused them, with None for a success."""
    met = []
    requests = iter(requests)
    while batch := list(islice(requests, 256)):
        client.send_bytes(b"".join(client.encode({"id": 1, **request}) for request in batch))
        for _ in batch:
            error = client.reply().get("error")
            met.append(error and (error["limit"] or error["message"]))
    return met


def assert_well(server):
    """A newcomer is let in, once the server has seen others leave, and ticks are running."""
    deadline = time.monotonic() + PATIENCE
    while True:
        with closing(JsonClient(server.port)) as client:
            client.send({"hello": {"version": 1, "token": TOKENS["operator"]}})
            if "welcome" in (reply := client.reply()):
                first = client.ask(ping={})["pong"]["roomTime"]
                while client.ask(getTimeline={})["timeline"]["end"] <= first:
                    assert time.monotonic() < deadline, "ticks have stopped"
                    time.sleep(0.01)
                return
        assert time.monotonic() < deadline, reply


@contextmanager
def flooding(client, raw, times):
    """Sends `raw` over and over from another thread, and ends the connection afterwards."""

    def send():
        with suppress(OSError):
            for _ in range(times):
                client.send_bytes(raw)

    thread = threading.Thread(target=send)
    thread.start()
    try:
        yield
    finally:
        with suppress(OSError):
            client.socket.shutdown(socket.SHUT_RDWR)
        thread.join()


def next_error(client):
    """The next error, and how many replies came before it."""
    count = 0
    while "error" not in (reply := client.reply()):
        count += 1
    return reply["error"], count
