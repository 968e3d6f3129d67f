"""Mouse, stick and key input for one camera or mover."""

import math
from collections.abc import Callable

from camrig.v1 import camrig_pb2 as pb


def _require_finite(**numbers: float) -> None:
    # The server would refuse such a number too, but by then it would have spoilt a total for good.
    for name, number in numbers.items():
        if not math.isfinite(number):
            raise ValueError(f"{name} must be finite, not {number}")


class Controls:
    """Adds changes up into the running totals that the protocol carries, so none can be lost.

    Get one from `Client.controls`. Call `send` on every frame of your loop, changed or not: that
    makes up for lost datagrams, and keeps `move` held.
    """

    def __init__(
        self, send: Callable[[pb.ClientMessage], None], camera: str = "", target: str = ""
    ) -> None:
        self._send = send
        self._state = pb.Input(camera=camera, target=target, look=(0, 0), pan=(0, 0))

    @property
    def sequence(self) -> int:
        """The number of the last input sent. `Pose.input_sequence` shows the last one applied."""
        return self._state.sequence

    def look(self, yaw: float = 0, pitch: float = 0) -> None:
        """Turns by these degrees: up, and to the left (to the right in "unity" and "unreal")."""
        _require_finite(yaw=yaw, pitch=pitch)
        self._state.look[0] += yaw
        self._state.look[1] += pitch

    def roll(self, degrees: float) -> None:
        """Lowers the left side by this much."""
        _require_finite(degrees=degrees)
        self._state.roll += degrees

    def zoom(self, halvings: float) -> None:
        """Halves the distance to the subject this many times. Negative backs away."""
        _require_finite(halvings=halvings)
        self._state.zoom += halvings

    def pan(self, right: float = 0, up: float = 0) -> None:
        """Shifts the view by these heights of the picture."""
        _require_finite(right=right, up=up)
        self._state.pan[0] += right
        self._state.pan[1] += up

    def move(self, right: float = 0, up: float = 0, forward: float = 0) -> None:
        """Holds these axes, each -1 to 1, until the next call. `move()` lets go."""
        self._state.move[:] = (right, up, forward)

    def send(self) -> None:
        self._state.sequence += 1
        self._send(pb.ClientMessage(input=self._state))
