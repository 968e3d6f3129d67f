"""Mouse, stick and key input for one camera or mover."""

import math
from collections import deque
from collections.abc import Callable

from camrig.v1 import camrig_pb2 as pb

# Over 4 s of input at 240 frames a second.
_REMEMBERED_INPUTS = 1024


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
        self._looks_sent: deque[tuple[float, ...]] = deque([(0, 0)], maxlen=_REMEMBERED_INPUTS)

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
        self._looks_sent.append(tuple(self._state.look))
        self._send(pb.ClientMessage(input=self._state))

    def look_since(self, sequence: int) -> tuple[float, float]:
        """The yaw and pitch added after input `sequence`, or after the oldest one remembered."""
        age = min(max(self.sequence - sequence, 0), len(self._looks_sent) - 1)
        yaw, pitch = self._looks_sent[-1 - age]
        return self._state.look[0] - yaw, self._state.look[1] - pitch

    def _restart(self) -> None:
        """For a new connection, whose totals start from zero. Keys that are down stay down."""
        old = self._state
        self._state = pb.Input(
            camera=old.camera, target=old.target, look=(0, 0), pan=(0, 0), move=old.move
        )
        self._looks_sent.clear()
        self._looks_sent.append((0, 0))
