"""Drives a car round a circle, and prints the poses of a camera that chases it."""

import argparse
import math
import os
import time

import camrig

RADIUS = 20  # Metres.
SPEED = 10  # Metres a second.


def set_up(client: camrig.Client, state: camrig.State) -> None:
    if state is camrig.State.CONNECTED:
        client.set_camera("chaser", "chase", target="car", distance=6, height=2)
        client.subscribe("chaser")


def follow(client: camrig.Client, seconds: float) -> None:
    start = time.time()
    while (now := time.time()) < start + seconds:
        angle = (now - start) * SPEED / RADIUS
        position = (RADIUS * math.cos(angle), 0, RADIUS * math.sin(angle))
        client.send_targets([camrig.TargetUpdate(name="car", position=position)], time=now)

        for frame in client.poll():
            for pose in frame.poses:
                print(frame.tick, pose.camera, *(f"{axis:.3f}" for axis in pose.position))
        time.sleep(1 / 30)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="A token goes in CAMRIG_TOKEN.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=7760)
    parser.add_argument("--tls", action="store_true", help="connect by TLS")
    parser.add_argument("--tls-ca", help="connect by TLS, and trust this PEM file")
    parser.add_argument("--udp", action="store_true", help="send targets and get poses by UDP")
    parser.add_argument("--seconds", type=float, default=5, help="how long to drive")
    options = parser.parse_args()
    try:
        with camrig.connect(
            options.host,
            options.port,
            token=os.environ.get("CAMRIG_TOKEN", ""),
            tls=options.tls,
            tls_ca=options.tls_ca,
            udp=options.udp,
            on_state=set_up,
        ) as client:
            follow(client, options.seconds)
    except (OSError, camrig.ServerError) as error:
        raise SystemExit(f"{options.host}:{options.port}: {error}") from None


if __name__ == "__main__":
    main()
