"""Measures what relays cost an origin, and how much later they are, for docs/performance.md."""

import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "client_examples" / "python"))

from binary_client import BinaryClient, UdpPeer, parse, serialize, with_length
from json_client import open_stream
from measures import allow_many_sockets, receive_stamped, stamp_arrivals, usage_of
from relays import Deployment

CROWDS = (2, 100, 1000)
SECONDS = 4
TICK_RATE = 60

GREETING = b"".join(
    with_length(serialize(message))
    for message in ({"hello": {"version": 1}}, {"subscribe": {"cameras": ["tv"]}})
)
DESCRIBE = with_length(serialize({"describe": {"skipCatalogue": True}}))


def count_messages(raw):
    count = at = 0
    while at + 4 <= len(raw):
        at += 4 + int.from_bytes(raw[at : at + 4], "big")
        count += 1
    return count


def load(origin, servers, count):
    """Spectators by TCP who watch `tv` and, as the viewer does, describe the room each second.

    Returns the shares of a core that the origin's tick thread, its others and `servers` took, and
    the messages that each spectator got in a second.
    """
    with ExitStack() as stack:
        streams = [
            stack.enter_context(open_stream(servers[number % len(servers)].port))
            for number in range(count)
        ]
        for stream in streams:
            stream.sendall(GREETING)
        time.sleep(0.5)
        for stream in streams:
            stream.recv(1 << 20)
        before, began = [usage_of(each) for each in (origin, *servers)], time.monotonic()
        messages = 0
        for tenth in range(SECONDS * 10):
            time.sleep(max(0, began + (tenth + 1) / 10 - time.monotonic()))
            for stream in streams[tenth % 10 :: 10]:
                stream.sendall(DESCRIBE)
            messages += sum(count_messages(stream.recv(1 << 20)) for stream in streams)
        after, took = [usage_of(each) for each in (origin, *servers)], time.monotonic() - began
    shares = [
        ((new.tick_cpu - old.tick_cpu) / took / 1e6, (new.other_cpu - old.other_cpu) / took / 1e6)
        for old, new in zip(before, after, strict=True)
    ]
    return *shares[0], sum(map(sum, shares[1:])), messages / count / took


def arrivals(deployment, servers):
    """For each server, when each tick's datagram reached a spectator."""
    with ExitStack() as stack:
        peers = []
        for server in servers:
            client = deployment.join(server, BinaryClient)
            client.ok(subscribe={"cameras": ["tv"], "udp": True})
            peers.append(stack.enter_context(closing(UdpPeer(client))))
            stamp_arrivals(peers[-1].socket)
            peers[-1].attach()
        heard = [[] for _ in peers]
        for tick in range(2 * SECONDS * TICK_RATE):
            for peer, datagrams in zip(peers, heard, strict=True):
                datagrams.append(receive_stamped(peer.socket))
                if tick % TICK_RATE == 0:
                    peer.send({"ping": {}})
    return [
        {frame["tick"]: at for raw, at in datagrams if (frame := parse(raw).get("frame"))}
        for datagrams in heard
    ]


def verdict(is_met):
    return "met" if is_met else "MISSED"


def main(deployment):
    allow_many_sockets()
    deployment.start_nats()
    origin = deployment.origin()
    relays = [deployment.relay(), deployment.relay()]

    heads = ("origin's ticks", "its other threads", "spectators' hosts", "messages a second")
    print(f"{'Spectators':<22}" + "".join(f"{head:>19}" for head in heads))

    def cost_to_origin(count, place, servers):
        ticks, others, hosts, rate = load(origin, servers, count)
        shares = "".join(f"{share:>19.2%}" for share in (ticks, others, hosts))
        print(f"{f'{count} on {place}':<22}{shares}{rate:>19.1f}")
        return ticks + others

    few, *_, many = (cost_to_origin(count, "two relays", relays) for count in CROWDS)
    # Against what the same crowd costs it directly, since so small a share is noisy.
    growth = (many - few) / (cost_to_origin(CROWDS[-1], "the origin", [origin]) - few)
    print(f"Relayed, a crowd adds {growth:.1%} of that; under 1%: {verdict(growth < 0.01)}")

    direct, relayed = arrivals(deployment, [origin, relays[0]])
    added = [1000 * (relayed[tick] - direct[tick]) for tick in direct.keys() & relayed.keys()]
    median, slow = statistics.median(added), statistics.quantiles(added, n=100)[-1]
    print(
        f"A relay adds {median:.2f} ms at the median and {slow:.2f} ms at the 99th percentile, "
        f"over {len(added)} ticks; median under 2 ms: {verdict(median < 2)}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as cleanup:
        main(Deployment(cleanup, Path(scratch)))
