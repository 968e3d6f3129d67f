"""How far a sampler stays behind its stream."""

import math

# So that 0.1 s is 6 ticks at 60 Hz, as it is for the server.
_ROUNDING = 1e-4
# A change of lag takes this much longer than its own size, so the picture never stops.
_EASING_SECONDS = 0.1


def pacing_lag(tick_rate: float, pose_rate: float, batch_time: float, udp: bool) -> float:
    """What a subscription adds: the time between its messages, and by UDP a lost one's too."""
    stride = max(math.floor(tick_rate / pose_rate + _ROUNDING), 1) if pose_rate >= 1 else 1
    frames = 1 + math.floor(batch_time * tick_rate + _ROUNDING) // stride
    ticks = stride * frames
    return ticks * (2 if udp else 1) / tick_rate if ticks > 1 else 0


class Lag:
    """Seconds, which go from one value to the next at a steady pace."""

    def __init__(self, seconds: float) -> None:
        self._from = self._to = seconds
        self._since = 0.0

    @property
    def longest(self) -> float:
        return max(self._from, self._to)

    def at(self, now: float) -> float:
        change = self._to - self._from
        progress = (now - self._since) / (abs(change) + _EASING_SECONDS)
        return self._from + change * min(max(progress, 0), 1)

    def head_for(self, seconds: float, now: float) -> None:
        self._from, self._to, self._since = self.at(now), seconds, now
