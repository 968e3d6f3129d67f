"""Cameras whose paths are formulas, sent through seeded bad networks."""

import math
import random
from typing import NamedTuple

from google.protobuf.json_format import MessageToDict, ParseDict

from camrig.sampler import Sampler
from camrig.v1 import camrig_pb2 as pb
from sampler_replays import REPLAYS, car_at

# Local time minus room time, for a frame that is not delayed.
OFFSET = 70.0
# Room time when each case starts.
START = 10
NO_TURN = [0, 0, 0, 1]


class Case(NamedTuple):
    name: str
    tick_rate: int
    steps: list
    buffer: float = 0.1


def pose(camera, time, **fields):
    """A pose with every field that the server writes. Paths take seconds since START."""
    return {
        "camera": camera,
        "time": START + time,
        "position": [0, 0, 0],
        "orientation": NO_TURN,
        "fov": 60,
        "cut": 1,
        "status": "TRACKING",
        "velocity": [0, 0, 0],
        "angularVelocity": [0, 0, 0],
        "rate": 1,
        "driver": 0,
        "inputSequence": 0,
        "targets": [],
        "localOrientation": [],
    } | fields


def target(name, position, orientation=NO_TURN, cut=1):
    return {"name": name, "position": position, "orientation": orientation, "cut": cut}


def obstacle(name, position, orientation=NO_TURN):
    box = {"name": name, "shape": "BOX", "size": [1, 2, 3], "radius": 0, "height": 0, "target": ""}
    return box | {"position": position, "orientation": orientation}


def yawed(degrees, pitch=0):
    """Pitched about X, and then turned about Y."""
    y, p = math.radians(degrees) / 2, math.radians(pitch) / 2
    sin, cos = math.sin, math.cos
    return [cos(y) * sin(p), sin(y) * cos(p), -sin(y) * sin(p), cos(y) * cos(p)]


def straight(time):
    return pose("a", time, position=[3 * time, 2, -4 * time], velocity=[3, 0, -4])


def circling(time):
    """At 5 m/s round a circle of 10 m, looking down at its centre and zooming in."""
    sin, cos = math.sin(time / 2), math.cos(time / 2)
    return pose(
        "b",
        time,
        position=[10 * sin, 3, 10 * cos],
        orientation=yawed(math.degrees(time / 2), pitch=-20),
        velocity=[5 * cos, 0, -5 * sin],
        angularVelocity=[0, math.degrees(1 / 2), 0],
        fov=60 - time / 2,
    )


def filming(time):
    return circling(time) | {
        "sourceTime": 500 + time,
        "localOrientation": yawed(-40 * time),
        "targets": [target("car", [time, 0, 2 * time], yawed(50 * time))],
    }


def cutting(time):
    """Cuts at 0.3 s, and its subject moves with it."""
    after = time >= 0.3
    return straight(time) | {
        "position": [3 * time + 100 * after, 2, -4 * time],
        "cut": 1 + after,
        "targets": [target("car", [time + 50 * after, 0, 0])],
    }


def teleporting(time):
    """The ball teleports at 0.2 s. The bird leaves then, and the source clock appears."""
    if time < 0.2:
        targets = [target("ball", [8 * time, 0, 0]), target("bird", [0, time, 0])]
        return straight(time) | {"targets": targets, "localOrientation": yawed(90 * time)}
    ball = target("ball", [8 * time - 40, 0, 0], cut=2)
    return straight(time) | {"targets": [ball], "sourceTime": time}


def slowed(time):
    """Its playhead runs at half speed."""
    return filming(time) | {"time": START + time / 2, "sourceTime": 500 + time / 2, "rate": 0.5}


def flipping(time):
    """At 10 Hz, every other pose writes its rotations with the other sign."""
    whole = filming(time)
    if round(time * 10) % 2:
        for holder in (whole, *whole["targets"]):
            holder["orientation"] = [-part for part in holder["orientation"]]
        whole["localOrientation"] = [-part for part in whole["localOrientation"]]
    return whole


def directing(time):
    """Blends to another shot at 0.2 s. A door slides and turns, and a crate then appears."""
    shot = {"source": "tv", "subject": "car", "reason": "OPENING", "since": START}
    door = obstacle("door", [2 * time, 1, 0], yawed(90 * time))
    if time < 0.2:
        return straight(time) | {"direction": shot, "obstacles": [door]}
    shot = {"source": "blimp", "subject": "van", "reason": "TAKE", "since": START + 0.2}
    return straight(time) | {"direction": shot, "obstacles": [obstacle("crate", [5, 0, 0]), door]}


def replaying(camera):
    def path(time):
        action = camera.action(time)
        car = target("car", car_at(action))
        return pose("a", action, sourceTime=500 + action, targets=[car], **camera.fields(time))

    return path


def sent(tick_rate, ticks, *paths, delay=lambda time: 0):
    """The frames of these ticks since START. `delay` gives each one's time on the way."""
    return [
        {
            "arrival": OFFSET + START + tick / tick_rate + delay(tick / tick_rate),
            "frame": {
                "tick": str(START * tick_rate + tick),
                "poses": [path(tick / tick_rate) for path in paths],
            },
        }
        for tick in ticks
    ]


def drawn(camera, start, end, rate):
    """Sample steps. They start a little late, so that none falls exactly on a tick."""
    first = OFFSET + START + start + 0.0013
    return [{"now": first + n / rate, "camera": camera} for n in range(round((end - start) * rate))]


def when(step):
    return step["now"] if "now" in step else step["arrival"]


def in_order(*groups):
    return sorted((step for group in groups for step in group), key=when)


def with_clock_step(steps, at, seconds):
    """The same events, read on a local clock that jumps `at` seconds into the case."""
    return [
        step | {"now" if "now" in step else "arrival": when(step) + seconds}
        if when(step) >= OFFSET + START + at
        else step
        for step in steps
    ]


def steady(seconds=2.3, seed=7, path=straight, buffer=0.1):
    """20 Hz, each frame delayed by 0 to 30 ms, and one in ten lost. Drawn at 144 Hz from 0.5 s."""
    chance = random.Random(seed)
    ticks = [tick for tick in range(round(seconds * 20)) if chance.random() >= 0.1]
    frames = sent(20, ticks, path, delay=lambda _: 0.03 * chance.random())
    return Case("steady", 20, in_order(frames, drawn(path(0)["camera"], 0.5, seconds, 144)), buffer)


def disordered():
    def part(names):
        heights = {"car": 1, "van": 2}
        return lambda time: (
            circling(time) | {"targets": [target(name, [time, heights[name], 0]) for name in names]}
        )

    def parts(number, ticks, path, delay):
        steps = sent(10, ticks, path, delay=delay)
        for step in steps:
            step["frame"] |= {"part": number, "parts": 2}
        return steps

    # Tick 2 is overtaken by tick 3, tick 1 comes twice, and half of tick 4 never comes.
    cars = parts(0, range(5), part(["car"]), lambda time: 0.13 if time == 0.2 else 0.01)
    vans = parts(1, range(4), part(["van"]), lambda time: 0.12 if time == 0.2 else 0)
    repeat = parts(0, [1], part(["car"]), lambda _: 0.06)
    steps = in_order(cars, vans, repeat, drawn("b", 0.25, 0.7, 20))
    return Case("reordered, repeated and split", 10, steps, buffer=0.2)


def directed():
    """Each obstacle comes in a part of its own."""

    def part(index):
        return lambda time: directing(time) | {"obstacles": directing(time)["obstacles"][index]}

    frames = [sent(10, range(4), part(index)) for index in (slice(1), slice(1, 2))]
    return Case("a director and obstacles", 10, in_order(*frames, drawn("a", 0.13, 0.5, 16)))


def cases():
    def case(name, tick_rate, *groups, buffer=0.1):
        return Case(name, tick_rate, in_order(*groups), buffer)

    def stepping(name, seconds, at, tick_rate, ticks, samples):
        steps = in_order(sent(tick_rate, ticks, straight), samples)
        return Case(name, tick_rate, with_clock_step(steps, at, seconds))

    def stall(time):
        return max(1.02 + time / 100 - time, 0) if time > 0.3 else 0

    def late_start(time):
        return 0.08 if time == 0 else max(0.081 - time, 0)

    return [
        steady(),
        case("turning and zooming", 10, sent(10, range(5), filming), drawn("b", -0.07, 0.56, 16)),
        case("a cut", 10, sent(10, [0, 1, 2, 3, 5], cutting), drawn("a", 0.25, 0.6, 25)),
        case("a teleport", 10, sent(10, [0, 1, 2, 4], teleporting), drawn("a", 0.15, 0.55, 25)),
        case("a long loss", 10, sent(10, [0, 1, 8, 9], slowed), drawn("b", 0.15, 1, 12)),
        case(
            "outages",
            10,
            sent(10, [0, 1, *range(50, 54), *range(750, 754)], circling),
            drawn("b", 1, 5, 1),
            drawn("b", 5, 5.4, 20),
            drawn("b", 75, 75.4, 20),
        ),
        disordered(),
        directed(),
        case("quaternion sign", 10, sent(10, range(4), flipping), drawn("b", 0.13, 0.4, 22)),
        case(
            "two cameras",
            10,
            sent(10, [0], straight),
            sent(10, [1, 2], straight, circling),
            sent(10, [3, 601], circling),
            sent(10, [604], circling),
            *(drawn(camera, 0.05, 0.5, 9) for camera in "ab"),
            drawn("a", 60.15, 60.35, 10),
            drawn("a", 60.45, 60.55, 10),
            drawn("missing", 0.3, 0.4, 10),
        ),
        case(
            "a late first frame",
            30,
            sent(30, range(9), straight, delay=late_start),
            drawn("a", 0.17, 0.27, 144),
        ),
        stepping("the clock steps back", -0.04, 0.16, 30, range(9), drawn("a", 0.13, 0.27, 144)),
        stepping("the clock leaps back", -5, 0.15, 30, range(8), drawn("a", 0.13, 0.21, 144)),
        stepping("the clock leaps on", 3, 0.3, 10, range(0, 13, 2), drawn("a", 0.15, 1.35, 8)),
        case(
            "a stall and its burst",
            10,
            sent(10, [0, 2, 3, 4, 6, 8, 10, 11, 12], straight, delay=stall),
            drawn("a", 0.35, 1.3, 12),
        ),
        case(
            "two stragglers",
            4,
            sent(4, range(7), straight, delay=lambda time: 0.3 * (time in (0.25, 1))),
            drawn("a", 1.2, 1.6, 10),
        ),
        stepping("old poses are dropped", -9, 2.1, 4, range(9), drawn("a", 2.05, 2.25, 10)),
        case(
            "drift",
            2,
            sent(2, range(16), straight, delay=lambda time: 0.004 * min(time, 10.3 - time)),
            drawn("a", 0.7, 8, 2.3),
            buffer=0.6,
        ),
        *(
            case(
                name,
                10,
                sent(10, ticks, replaying(camera)),
                drawn("a", 0.13, 0.1 + ticks[-1] / 10, 14),
            )
            for name, (camera, ticks) in REPLAYS.items()
        ),
    ]


def play(case):
    """Yields each step, with the Python sampler's answer if it is a sample step."""
    sampler = Sampler(case.tick_rate, case.buffer)
    for step in case.steps:
        if "frame" in step:
            sampler.add(ParseDict(step["frame"], pb.Frame()), step["arrival"])
            yield step
        elif "pace" in step:
            wanted = ParseDict(step["pace"], pb.Subscribe())
            sampler.pace(wanted.pose_rate, wanted.batch_time, wanted.udp, step["arrival"])
            yield step
        else:
            yield step | {"expect": _as_json(sampler.sample(step["camera"], step["now"]))}


def _as_json(sample):
    if sample is None:
        return None
    fields = MessageToDict(sample.pose)
    for unchecked in ("status", "velocity", "angularVelocity"):
        del fields[unchecked]
    return fields | {"rate": sample.pose.rate, "extrapolated": sample.extrapolated}
