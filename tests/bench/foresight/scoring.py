"""How close and how smooth a path is, and making two followers equally smooth."""

import math

import numpy as np
from scipy.optimize import brentq

from followers import Follower
from tracks import RATE, Points

# A spring starts at rest. Its rush to catch a moving subject would count as acceleration, and so
# let every other follower be rougher. These first ticks are therefore not scored.
WARM_UP_TICKS = 2 * RATE
SMOOTHING_RANGE = (0.05, 2)


def scored(points: Points) -> Points:
    return points[WARM_UP_TICKS:]


def warmed_up(follow: Follower) -> Follower:
    return lambda smoothing: scored(follow(smoothing))


def rms(vectors: Points) -> float:
    return math.sqrt(np.mean(np.sum(vectors**2, axis=1)))


def rms_acceleration(path: Points) -> float:
    return rms(np.diff(path, n=2, axis=0)) * RATE**2


def path_at(acceleration: float, follow: Follower) -> Points:
    """The follower's path at the smoothing that gives it this RMS acceleration, and no more."""
    paths: dict[float, Points] = {}

    def excess(log_smoothing: float) -> float:
        path = follow(math.exp(log_smoothing))
        ratio = rms_acceleration(path) / acceleration
        paths[ratio] = path
        return math.log(ratio)

    brentq(excess, *np.log(SMOOTHING_RANGE), xtol=1e-4)
    # Foresight averages over whole ticks, so its acceleration changes in small steps.
    closest = max(ratio for ratio in paths if ratio <= 1)
    if closest < 0.99:
        raise RuntimeError(f"no smoothing gives an RMS acceleration of {acceleration} m/s^2")
    return paths[closest]
