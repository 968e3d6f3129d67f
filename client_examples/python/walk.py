"""Walks a character under an orbit camera, by UDP, and prints where the view ends up.

A script stands in for the player: it holds "forward" and drags the mouse. The character walks the
way that the camera looks, and its head follows that camera. Input travels as running totals, so
the view ends at the same angles however many datagrams are lost.
"""

import argparse
import math
import time
from collections.abc import Sequence

import camrig

FRAME_SECONDS = 1 / 60
DRAG_FRAMES = 90
DRAG_YAW = 120  # Degrees to the left, in all.
DRAG_PITCH = -15
START_ELEVATION = 20
EYES = (0, 1.6, 0)
AT_REST = 0.001  # Metres, or degrees, a second.


def set_up(client: camrig.Client, state: camrig.State) -> None:
    if state is not camrig.State.CONNECTED:
        return
    client.set_target("walker", "steer", camera="view")
    client.set_camera(
        "view",
        "orbit",
        target="walker",
        pivot=EYES,
        distance=5,
        azimuth=0,
        elevation=START_ELEVATION,
    )
    client.set_camera("head", "head", target="walker", watch="view", pivot=EYES, gaze="along")
    client.subscribe("view", "head")


def play(client: camrig.Client) -> dict[str, camrig.Pose]:
    """Runs the game loop until the script is over and the view is at rest. Returns the poses."""
    mouse = client.controls(camera="view")
    keys = client.controls(target="walker")
    poses: dict[str, camrig.Pose] = {}
    while "view" not in poses:  # The player starts once there is a picture.
        poses.update((pose.camera, pose) for pose in next(client.frames(timeout=5)).poses)

    while not has_finished(poses["view"]):
        if mouse.sequence < DRAG_FRAMES:
            mouse.look(yaw=DRAG_YAW / DRAG_FRAMES, pitch=DRAG_PITCH / DRAG_FRAMES)
            keys.move(forward=1)
        else:
            keys.move()
        mouse.send()
        keys.send()
        poses.update((pose.camera, pose) for frame in client.poll() for pose in frame.poses)
        time.sleep(FRAME_SECONDS)
    return poses


def has_finished(view: camrig.Pose) -> bool:
    motion = math.hypot(*view.velocity, *view.angular_velocity)
    return view.input_sequence >= DRAG_FRAMES and motion < AT_REST


def angles(orientation: Sequence[float]) -> str:
    """The yaw and pitch, in degrees, of something that faces -Z when it is not rotated."""
    x, y, z, w = orientation
    yaw = math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y))
    pitch = math.asin(2 * (w * x - y * z))
    return f"yaw {math.degrees(yaw):.2f} pitch {math.degrees(pitch):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=7760)
    parser.add_argument("--room", default="main")
    options = parser.parse_args()
    try:
        with camrig.connect(
            options.host, options.port, room=options.room, udp=True, on_state=set_up
        ) as client:
            poses = play(client)
    except (OSError, camrig.ServerError) as error:
        raise SystemExit(f"{options.host}:{options.port}: {error}") from None
    for name, pose in sorted(poses.items()):
        print(name, angles(pose.orientation))


if __name__ == "__main__":
    main()
