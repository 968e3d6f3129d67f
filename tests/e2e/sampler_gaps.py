"""Streams with batches, low pose rates and lost ticks, for the samplers. All are at 60 Hz."""

import math

from sampler_cases import OFFSET, START, Case, drawn, in_order, pose, sent, straight, target, yawed

RATE = 60
TICK = 1 / RATE
PITCH = -20
FLAG = [4, 0, -3]


def served(position, yaw=lambda time: 0, targets=lambda time: [], cut_at=None):
    """A path whose velocities are of the tick before, and zero at a cut, as the server's are."""

    def path(time):
        per_second = 0 if time == cut_at else RATE
        steps = zip(position(time - TICK), position(time), strict=True)
        return pose(
            "a",
            time,
            position=position(time),
            orientation=yawed(yaw(time), PITCH),
            velocity=[(end - begin) * per_second for begin, end in steps],
            angularVelocity=[0, (yaw(time) - yaw(time - TICK)) * per_second, 0],
            targets=targets(time),
            cut=1 + (cut_at is not None and time >= cut_at),
        )

    return path


def round_at(radius, height, time):
    return [radius * math.sin(2 * time), height, radius * math.cos(2 * time)]


def thrown_at(time):
    return [6 * time, 9 * time - 5 * time**2, 2 * time**2]


def _circus(time):
    """The ball teleports at 0.25 s, and is otherwise carried round as the horse is."""
    ball = target("ball", round_at(8, 5 * (time > 0.25), time), cut=1 + (time > 0.25))
    return [ball, target("flag", FLAG), target("horse", round_at(6, 0, time))]


# At 2 radians a second round a circle of 10 m, looking inwards past a horse.
orbiting = served(lambda time: round_at(10, 3, time), lambda time: math.degrees(2 * time), _circus)
# Its acceleration changes steadily.
surging = served(
    lambda time: [4 * time + 9 * time**3, time**2, 0], lambda time: 40 * time + 90 * time**3
)
thrown = served(thrown_at, lambda time: 30 * time + 100 * time**2, cut_at=0.1)
setting_off = served(lambda time: [8 * max(time - 0.1, 0) ** 2, 0, 0], lambda time: 0)


def _flicked(time):
    """From 0 to 1, all in the tick before 0.1 s."""
    return float(time > 0.1 - TICK / 2)


flicking = served(lambda time: [_flicked(time), 0, 0], lambda time: 20 * _flicked(time))
braking = served(lambda time: [10 * min(time, 0.5), 0, 0], lambda time: 100 * min(time, 0.5))


def other_sign(time):
    """Every other pose at 10 Hz writes its orientation with the other sign."""
    whole = surging(time)
    sign = -1 if round(time * 10) % 2 else 1
    return whole | {"orientation": [sign * part for part in whole["orientation"]]}


def paced(time, pose_rate=0, batch_time=0, udp=False):
    """The step at which a subscription is accepted."""
    pace = {"poseRate": pose_rate, "batchTime": batch_time, "udp": udp}
    return [{"arrival": OFFSET + START + time, "pace": pace}]


def batches(path, *runs):
    """A message for each run of ticks, which arrives at the last of them."""
    for ticks in runs:
        *earlier, newest = sent(RATE, ticks, path)
        newest["frame"]["earlier"] = [step["frame"] for step in earlier]
        yield newest


def gap_cases():
    def case(name, *groups):
        return Case(name, RATE, in_order(*groups))

    def tenths(name, path, start=0.2):
        frames = sent(RATE, range(0, 19, 6), path)
        return case(name, paced(-1, pose_rate=10), frames, drawn("a", start, 0.5, 27))

    return [
        tenths("round a circle at 10 Hz", orbiting),
        tenths("surging at 10 Hz", other_sign),
        tenths("from a cut at 10 Hz", thrown, start=0.3),
        tenths("from rest at 10 Hz", setting_off),
        tenths("a flick at 10 Hz", flicking),
        case(
            "a stop during an outage",
            paced(-1, pose_rate=1, batch_time=1, udp=True),
            sent(RATE, [0, 240], braking),
            drawn("a", 4.2, 8, 3),
        ),
        case(
            "a lost batch",
            paced(-1, batch_time=0.1, udp=True),
            batches(surging, [0], range(1, 8), range(15, 22)),
            drawn("a", 0.4, 0.66, 40),
        ),
        case(
            "long batches",
            paced(-1, pose_rate=4, batch_time=0.8),
            batches(straight, range(0, 46, 15), range(60, 106, 15), range(120, 166, 15)),
            drawn("a", 1.2, 3.6, 5),
        ),
        case(
            "batching begins and ends",
            sent(RATE, range(0, 13, 2), straight),
            paced(0.21, pose_rate=25, batch_time=0.25),
            batches(straight, [14], range(16, 31, 2), range(32, 47, 2)),
            paced(0.78),
            sent(RATE, range(48, 79, 6), straight),
            drawn("a", 0.15, 1.3, 20),
        ),
    ]
