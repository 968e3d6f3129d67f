"""Cameras whose playheads jump, slow down, freeze and turn round, for sampler_cases.py."""

from typing import NamedTuple


def car_at(action):
    return [6 * action, 0, -2 * action]


class Replay(NamedTuple):
    """A camera at 10 Hz, which follows a car and drifts sideways at 1 m/s as an operator drives it.

    Each stretch is (start, action at the start, speed, whether a cut begins it).
    """

    stretches: list
    live: tuple = ()  # The stretches that are not instant replays.

    def stretch(self, time):
        return max(n for n, (start, *_) in enumerate(self.stretches) if n == 0 or start <= time)

    def action(self, time):
        start, action, speed, _ = self.stretches[self.stretch(time)]
        return action + speed * (time - start)

    def position(self, time):
        x, _, z = car_at(self.action(time))
        return [x + time, 2, z + 5]

    def fields(self, time):
        """Of its pose. As the server's do, it states its rate and velocity over the last tick."""
        number, before = self.stretch(time), round(time - 0.1, 9)
        start, _, speed, jumps = self.stretches[number]
        at_cut = jumps and time == start
        steps = zip(self.position(before), self.position(time), strict=True)
        return {
            "position": self.position(time),
            "velocity": [0 if at_cut else (end - begin) / 0.1 for begin, end in steps],
            "rate": speed if at_cut else round((self.action(time) - self.action(before)) / 0.1, 9),
            "cut": 1 + sum(stretch[3] for stretch in self.stretches[: number + 1]),
            "replay": number not in self.live,
        }


# For each: the camera, and the ticks that arrive.
REPLAYS = {
    "sent back, slowed and live again": (
        Replay([(0, 0, 1, False), (0.2, -5, 0.25, True), (0.6, 0.6, 1, True)], live=(0, 2)),
        range(9),
    ),
    "catching up": (Replay([(0, -0.3, 2, False), (0.3, 0.3, 1, False)], live=(1,)), range(6)),
    "frozen during a loss": (Replay([(0, -3, 1, False), (0.2, -2.8, 0, False)]), [0, 1, 3, 7]),
    "thawed during a loss": (Replay([(0, -3, 0, False), (0.2, -3, 1, False)]), [0, 1, 3, 7]),
    "reversed during a loss": (Replay([(0, -3, 1, False), (0.3, -2.7, -1, False)]), [0, 1, 4, 8]),
    "back where it was": (Replay([(0, -3, 1, False), (0.2, -2.8, -1, False)]), [0, 1, 3, 7]),
    "fast forward and a loss": (Replay([(0, -9, 8, False)]), [0, 1, 2, 6]),
    "a log paused, stepped and sought": (
        Replay(
            [
                (0, 4, 1, False),
                (0.1, 4.1, 0, False),
                (0.3, 4.1, -1, False),
                (0.4, 4, 0, False),
                (0.6, -8, 0, True),
                (0.8, -8, 0.5, False),
            ],
            live=tuple(range(6)),
        ),
        range(11),
    ),
}
