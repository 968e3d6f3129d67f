"""Swings an orbit camera at 144 frames a second, without waiting for the server.

Each line has the yaw that the mouse asks for, that of the predicted view, and that of the buffered
view, which trails. Restart the server while it runs, and it carries on.
"""

import argparse
import math
import sys
import time

import camrig

DISTANCE = 5  # Metres.
DEGREES_A_FRAME = 0.25
FRAME_SECONDS = 1 / 144


def on_state(client: camrig.Client, state: camrig.State) -> None:
    print(state.value, client.failure or "", file=sys.stderr)
    if state is camrig.State.CONNECTED:  # A restarted server may have forgotten all this.
        client.set_target("walker", "steer")
        client.set_camera("view", "orbit", target="walker", distance=DISTANCE, azimuth=0)
        client.subscribe("view")


def yaw_of(pose: camrig.Pose) -> float:
    _, y, _, w = pose.orientation
    return math.degrees(2 * math.atan2(y, w))


def play(client: camrig.Client, frames: int) -> None:
    mouse = client.controls(camera="view")
    for _ in range(frames):
        time.sleep(FRAME_SECONDS)
        mouse.look(yaw=DEGREES_A_FRAME)
        mouse.send()
        predicted = client.predict_look("view", pivot_distance=DISTANCE, pitch_limits=(-60, 10))
        buffered = client.sample("view")
        if predicted and buffered:
            asked = mouse.sequence * DEGREES_A_FRAME
            print(f"{asked:.2f} {yaw_of(predicted.pose):.2f} {yaw_of(buffered.pose):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=7760)
    parser.add_argument("--frames", type=int, default=1000, help="how many frames to draw")
    options = parser.parse_args()
    try:
        with camrig.connect(options.host, options.port, on_state=on_state) as client:
            play(client, options.frames)
    except (OSError, camrig.ServerError) as error:
        raise SystemExit(f"{options.host}:{options.port}: {error}") from None


if __name__ == "__main__":
    main()
