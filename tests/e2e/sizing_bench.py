"""Measures the bytes and memory of a spectator, and NATS's fan-out, for docs/deployment.md."""

import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "client_examples" / "python"))

from binary_client import BinaryClient, UdpPeer, serialize, with_length
from http_client import BinaryWebSocket
from json_client import JsonClient, open_stream
from measures import allow_many_sockets, usage_of
from relays import Deployment

CAMERA = "director"
TICK_RATE = 60
FRAMES = 120
CROWD = 500
SUBSCRIBERS = (100, 500)
SECONDS = 4


class Counted:
    """A client's stream, which counts what is read from it."""

    def __init__(self, client):
        self.bytes = 0
        self._stream, client._stream = client._stream, self

    def read(self, size):
        return self._count(self._stream.read(size))

    def readline(self):
        return self._count(self._stream.readline())

    def close(self):
        self._stream.close()

    def _count(self, raw):
        self.bytes += len(raw)
        return raw


def stream_frame_bytes(deployment, relay, kind, **subscription):
    with closing(deployment.join(relay, kind)) as client:
        client.ok(subscribe={"cameras": [CAMERA], **subscription})
        client.ticks(TICK_RATE)
        counted = Counted(client)
        client.ticks(FRAMES)
        return counted.bytes / FRAMES


def datagram_frame_bytes(deployment, relay):
    with closing(deployment.join(relay, BinaryClient)) as client, closing(UdpPeer(client)) as peer:
        client.ok(subscribe={"cameras": [CAMERA], "udp": True})
        peer.attach()
        for _ in range(FRAMES):
            assert "frame" in peer.receive()
        return sum(peer.sizes_received[-FRAMES:]) / FRAMES


def description_bytes(deployment, relay):
    with closing(deployment.join(relay, BinaryWebSocket)) as client:
        counted = Counted(client)
        client.describe()
        return counted.bytes


def connect_many(stack, port, count, greeting):
    streams = [stack.enter_context(open_stream(port)) for _ in range(count)]
    for stream in streams:
        stream.sendall(greeting)
    return streams


def read_for(seconds, streams):
    """Returns what came to the first."""
    heard, began = b"", time.monotonic()
    while time.monotonic() - began < seconds:
        time.sleep(0.25)
        pieces = [stream.recv(1 << 16) for stream in streams]
        heard += pieces[0]
    return heard


def spectator_memory(relay):
    greeting = b"".join(
        with_length(serialize(message))
        for message in ({"hello": {"version": 1}}, {"subscribe": {"cameras": [CAMERA]}})
    )
    before = usage_of(relay).memory
    with ExitStack() as stack:
        read_for(2, connect_many(stack, relay.port, CROWD, greeting))
        return before, (usage_of(relay).memory - before) / CROWD


def fan_out(nats, count):
    """Prints what it takes to feed sockets that subscribe as a relay does."""
    subjects = ("room.*", "tick.main", f"pose.main.{CAMERA}")
    greeting = 'CONNECT {"verbose":false}\r\n' + "".join(
        f"SUB camrig.{subject} {number}\r\n" for number, subject in enumerate(subjects)
    )
    with ExitStack() as stack:
        streams = connect_many(stack, nats.port, count, greeting.encode())
        read_for(1, streams)
        before, began = usage_of(nats), time.monotonic()
        heard = read_for(SECONDS, streams)
        after, took = usage_of(nats), time.monotonic() - began
    cpu = after.tick_cpu + after.other_cpu - before.tick_cpu - before.other_cpu
    ticks = heard.count(b"MSG camrig.tick.")
    print(
        f"NATS holds {after.memory / 2**20:.0f} MiB for {count} subscribers, "
        f"who got {ticks / took:.0f} ticks a second; "
        f"each took {len(heard) / ticks:.0f} bytes and {cpu / count / ticks:.1f} µs"
    )


def main(deployment):
    allow_many_sockets()
    nats = deployment.start_nats()
    deployment.start("demo", "--publish", nats.url)
    relay = deployment.relay()
    deployment.watch(relay, CAMERA).close()

    print(f"Bytes in a frame of the demo's {CAMERA}, from a relay")
    for name, size in {
        "UDP": datagram_frame_bytes(deployment, relay),
        "TCP": stream_frame_bytes(deployment, relay, BinaryClient),
        "WebSocket": stream_frame_bytes(deployment, relay, BinaryWebSocket),
        "TCP, JSON": stream_frame_bytes(deployment, relay, JsonClient),
        "WebSocket, with targets": stream_frame_bytes(
            deployment, relay, BinaryWebSocket, targets=True
        ),
        "A description": description_bytes(deployment, relay),
    }.items():
        print(f"  {name:<26}{size:>7.0f}")

    idle, each = spectator_memory(relay)
    print(f"A relay holds {idle / 2**20:.0f} MiB, and {each / 1024:.1f} KiB for each spectator")
    for count in SUBSCRIBERS:
        fan_out(nats, count)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as cleanup:
        main(Deployment(cleanup, Path(scratch)))
