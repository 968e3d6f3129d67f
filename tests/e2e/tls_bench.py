"""Measures what TLS costs a server, beside plain TCP in the same run, for docs/security.md."""

import os
import selectors
import ssl
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "client_examples" / "python"))

from binary_client import UdpPeer, parse, serialize, with_length
from certificates import ELLIPTIC, RSA, Authority
from json_client import JsonClient, open_stream
from measures import allow_many_sockets, receive_stamped, stamp_arrivals, usage_of
from processes import PATIENCE, Server

BURST = 1000
SPECTATORS = 200
TICK_RATE = 60

HELLO = with_length(serialize({"hello": {"version": 1}}))
SUBSCRIBE = with_length(serialize({"subscribe": {"all": True}}))


@contextmanager
def filming(*flags):
    """A server with one camera, and a client that has subscribed to it by UDP."""
    with ExitStack() as stack:
        server = Server("serve", *flags)
        stack.callback(server.stop)
        client = stack.enter_context(closing(JsonClient(server.port)))
        yield server, client.hello().film("tv", udp=True)


@contextmanager
def lateness_of_ticks(client):
    """Fills a sorted list of milliseconds. The kernel stamps each frame, not Python."""
    arrivals, lateness, done = [], [], threading.Event()

    def listen():
        while not done.is_set():
            arrivals.append(receive_stamped(peer.socket))
            if len(arrivals) % TICK_RATE == 0:
                peer.send({"ping": {}})

    with closing(UdpPeer(client)) as peer:
        stamp_arrivals(peer.socket)
        peer.attach()
        listener = threading.Thread(target=listen, daemon=True)
        listener.start()
        time.sleep(0.2)
        yield lateness
        done.set()
        listener.join()
    offsets = [
        at - int(frame["tick"]) / TICK_RATE
        for raw, at in arrivals
        if (frame := parse(raw).get("frame"))
    ]
    lateness += sorted(1000 * (offset - min(offsets)) for offset in offsets)


class Joiner:
    """A client whose first bytes are ready beforehand, so that many can send theirs at once."""

    def __init__(self, port, context):
        self.socket = open_stream(port)
        self._arrived, self._output = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context and context.wrap_bio(self._arrived, self._output, False, "localhost")
        self._unsaid = HELLO
        if self._tls:
            self._advance()
        self.first = self._output.read() if self._tls else HELLO

    def is_welcomed(self):
        arrived = self.socket.recv(65536)
        assert arrived, "the server closed a connection"
        if not self._tls:
            return True
        self._arrived.write(arrived)
        welcomed = self._advance()
        self.socket.sendall(self._output.read())
        return welcomed

    def _advance(self):
        with suppress(ssl.SSLWantReadError):
            if self._unsaid:
                self._unsaid = self._unsaid[self._tls.write(self._unsaid) :]
            return bool(self._tls.read())
        return False


def burst(name, flags, context, count=BURST):
    with filming(*flags) as (server, client), selectors.DefaultSelector() as waiting:
        joiners = [Joiner(server.port, context) for _ in range(count)]
        with lateness_of_ticks(client) as late:
            before, began = usage_of(server), time.monotonic()
            for joiner in joiners:
                joiner.socket.sendall(joiner.first)
                waiting.register(joiner.socket, selectors.EVENT_READ, joiner)
            while waiting.get_map():
                ready = waiting.select(PATIENCE)
                assert ready, "the server stopped answering"
                for key, _ in ready:
                    if key.data.is_welcomed():
                        waiting.unregister(key.fileobj)
            after, took = usage_of(server), time.monotonic() - began
            time.sleep(max(0.1, 1 - took))
        for joiner in joiners:
            joiner.socket.close()
    own, other = (after.tick_cpu - before.tick_cpu, after.other_cpu - before.other_cpu)
    print(
        f"{name:<24}{took:>8.2f} s{late[len(late) // 2]:>10.2f} ms{late[-1]:>10.2f} ms"
        f"{own / BURST:>11.0f} µs{other / BURST:>11.0f} µs"
    )


def spectate(name, flags, context, seconds=3):
    with filming(*flags) as (server, _), ExitStack() as stack:
        memory_before = usage_of(server).memory
        streams = [
            stack.enter_context(open_stream(server.port, tls=context)) for _ in range(SPECTATORS)
        ]
        for stream in streams:
            stream.sendall(HELLO + SUBSCRIBE)
        time.sleep(0.3)
        cpu_before, began = usage_of(server).tick_cpu, time.monotonic()
        while time.monotonic() - began < seconds:
            time.sleep(0.1)
            for stream in streams:
                # Undecrypted, to leave the cores to the server.
                assert os.read(stream.fileno(), 65536), "the server closed a connection"
        (cpu, _, memory), took = usage_of(server), time.monotonic() - began
    frame = (cpu - cpu_before) / (took * TICK_RATE * SPECTATORS)
    print(f"{name:<24}{frame:>7.1f} µs{(memory - memory_before) / 1024 / SPECTATORS:>9.0f} KiB")


def main(folder):
    allow_many_sockets()
    authority = Authority(folder)
    elliptic, rsa = (authority.issue(algorithm=it).flags for it in (ELLIPTIC, RSA))

    print(
        f"{f'{BURST} join at once':<24}{'all in':>10}{'median tick':>13}{'latest tick':>13}"
        f"{'tick thread':>14}{'other threads':>14}"
    )
    burst("Nobody", elliptic, None, count=0)
    burst("Plain", elliptic, None)
    burst("TLS, P-256", elliptic, authority.context())
    burst("TLS, RSA 2048", rsa, authority.context())
    print(f"\n{f'{SPECTATORS} spectators':<24}{'a frame':>10}{'memory each':>13}")
    spectate("Plain", elliptic, None)
    spectate("TLS", elliptic, authority.context())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
