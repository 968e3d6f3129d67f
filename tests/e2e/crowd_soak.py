"""A recording demo under a crowd: memory and descriptors must stay flat, and a spectator on time.

crowd_soak.py [MINUTES]
"""

import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from crowd import run_crowd
from json_client import JsonClient
from processes import Server, run

SPECTATORS = 500
# By then the room's history, and the ticks that it keeps for its log, are full.
WARM_UP_SECONDS = 240
SHORTEST_MINUTES = 6
MOST_GROWTH = 0.05


def footprint(pid):
    """Resident megabytes, and open descriptors."""
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    descriptors = list(Path(f"/proc/{pid}/fd").iterdir())
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6, len(descriptors)


def watch(client, pid, seconds):
    """Each frame's lateness in ms, the ticks that it missed, and the footprint once a second."""
    rate = client.welcome["tickRate"]
    arrivals, footprints = {}, []
    start = time.monotonic()
    while (now := time.monotonic()) < start + seconds:
        if now - start >= len(footprints):
            footprints.append(footprint(pid))
        tick = int(client.frame()["tick"])
        arrivals[tick] = time.monotonic() - tick / rate
    soonest = min(arrivals.values())
    missed = max(arrivals) - min(arrivals) + 1 - len(arrivals)
    return [1000 * (arrival - soonest) for arrival in arrivals.values()], missed, footprints


def soak(seconds, folder, stack):
    options = ["--anonymous", "spectator", "--spectator-cameras", 1, "--record", folder]
    server = Server("demo", *options)
    stack.callback(server.stop)
    client = stack.enter_context(closing(JsonClient(server.port))).hello()
    cameras = [camera["name"] for camera in client.describe()["cameras"]]
    client.ok(subscribe={"cameras": cameras[:1]})
    descriptors_before = footprint(server.pid)[1]
    with ProcessPoolExecutor(1) as pool:
        crowd = pool.submit(run_crowd, server.port, cameras, SPECTATORS, seconds)
        lateness, missed, footprints = watch(client, server.pid, seconds)
        visits = crowd.result()
    descriptors_after = watch(client, server.pid, 15)[2][-1][1]
    server.stop()

    for (manner, ending), count in sorted(visits.items()):
        print(f"{count:6} {manner} spectators: {ending}")
    print("minute  memory, MB  descriptors")
    for second in range(59, len(footprints), 60):
        print("{:6} {:11.1f} {:12}".format((second + 1) // 60, *footprints[second]))
    percentiles = statistics.quantiles(lateness, n=100)
    print(
        f"A good spectator missed {missed} of {len(lateness)} frames. They were late by "
        f"{percentiles[49]:.1f} ms at the median, {percentiles[98]:.1f} ms at the 99th percentile "
        f"and {max(lateness):.1f} ms at most."
    )
    print(f"The server logged {len(server.stderr.text.splitlines())} lines.")

    settled = [memory for memory, _ in footprints[WARM_UP_SECONDS:]]
    return {
        "memory is flat": max(settled[-60:]) <= max(settled[:60]) * (1 + MOST_GROWTH),
        "every descriptor is given back": descriptors_after == descriptors_before,
        "the good spectator missed nothing": missed == 0,
        "99% of its frames were within a tick": percentiles[98] < 1000 / client.welcome["tickRate"],
        "no good spectator was closed or starved": all(
            ending == "left" for manner, ending in visits if manner == "good"
        ),
        "the log verifies": run("replay", "verify", *Path(folder).iterdir()).returncode == 0,
    }


if __name__ == "__main__":
    minutes = float(sys.argv[1]) if len(sys.argv) > 1 else 15
    if minutes < SHORTEST_MINUTES:
        sys.exit(f"it takes {SHORTEST_MINUTES} minutes or more to tell whether memory is flat")
    with tempfile.TemporaryDirectory() as logs, ExitStack() as cleanup:
        verdicts = soak(60 * minutes, logs, cleanup)
    for claim, holds in verdicts.items():
        print("passed:" if holds else "FAILED:", claim)
    sys.exit(0 if all(verdicts.values()) else 1)
