"""Measures the sampler on a real track, through a real server, for docs/writing-a-client.md.

Usage: smoothness_bench.py [PLOT.png]. It needs tracks/football_goal.csv in $CAMRIG_DATA.
"""

import math
import os
import random
import sys
from contextlib import ExitStack, closing
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from unittest.mock import patch

sys.path.append(str(Path(__file__).resolve().parents[2] / "client_examples" / "python"))

import camrig
from camrig._lag import pacing_lag
from camrig._rotation import inverse, moved, rotated
from processes import PATIENCE, REPOSITORY, Process, Server

TRACK = Path(os.environ.get("CAMRIG_DATA", REPOSITORY.parent / "shared" / "data")).joinpath(
    "tracks/football_goal.csv"
)
TABLE = ("--frame", "z_up", "--rate", 20, "--columns", "id=player", "--scale", "1.05,0.68,1")
SUBJECT = "0"  # The ball.
TICK_RATE = 60
TICKS = 540
BUFFER = 0.1
JITTER = 0.03
SEEDS = 30


class Stream(NamedTuple):
    name: str
    stride: int = 1
    batch: int = 1
    loss: float = 0
    udp: bool = False  # As the sampler is told.


STREAMS = [
    Stream("Batches of 0.1 s", batch=7),
    Stream("5% of them lost", batch=7, loss=0.05, udp=True),
    Stream("The same, with TCP's lag", batch=7, loss=0.05),
    Stream("10 poses a second", stride=6),
]


class Errors(NamedTuple):
    time: float
    position: float  # Millimetres.
    speed: float  # Of the camera's mean speed, in percent.
    subject: float  # Degrees from its true place in the picture.
    extrapolated: bool


PLOTTED = ("position", "speed", "subject")


def record():
    """A chase camera's frames, one for each tick, with only its subject among the targets."""
    with ExitStack() as stack:
        server = Server("serve")
        stack.callback(server.stop)
        client = stack.enter_context(closing(camrig.connect(port=server.port)))
        client.set_camera("tv", "chase", target=SUBJECT, delay=0.5)
        client.subscribe("tv", targets=True)
        stack.callback(Process("feed", TRACK, *TABLE, "--server", server.address).kill)
        frames = [frame for _, frame in zip(range(TICKS), client.frames(PATIENCE), strict=False)]
    assert frames[-1].tick - frames[0].tick == TICKS - 1, "the machine is too busy: ticks were lost"
    for frame in frames:
        assert frame.poses[0].targets[0].name == SUBJECT
        del frame.poses[0].targets[1:]
    return frames


def messages(frames, stream, chance):
    """Pairs of an arrival and a batch. Every fourth is not delayed, so the clock is exact."""
    kept = frames[1 + chance.randrange(stream.stride) :: stream.stride]
    sent = [(frames[0].tick / TICK_RATE, frames[0])]
    for start in range(chance.randrange(stream.batch) - stream.batch + 1, len(kept), stream.batch):
        *earlier, newest = kept[max(start, 0) : start + stream.batch]
        batch = camrig.Frame(tick=newest.tick, poses=newest.poses, earlier=earlier)
        arrival = newest.tick / TICK_RATE + JITTER * chance.random() * bool(len(sent) % 4)
        if chance.random() >= stream.loss:
            sent.append((arrival, batch))
    return sorted(sent, key=lambda message: -message[0])


def subject_in_view(pose):
    return rotated(inverse(pose.orientation), moved(pose.targets[0].position, pose.position, -1))


def degrees_apart(a, b):
    chord = math.dist(*([x / math.hypot(*each) for x in each] for each in (a, b)))
    return math.degrees(2 * math.asin(chord / 2))


def play(frames, stream, seed):
    """For each tick: the true pose, the sampled one, and how far that was extrapolated."""
    pacing = (TICK_RATE / stream.stride, (stream.batch - 1) / TICK_RATE, stream.udp)
    sampler = camrig.Sampler(TICK_RATE, BUFFER)
    sampler.pace(*pacing, now=0)
    waiting = messages(frames, stream, random.Random(seed))
    for frame in frames[TICK_RATE // 2 : -TICK_RATE // 2]:
        now = frame.tick / TICK_RATE + BUFFER + pacing_lag(TICK_RATE, *pacing)
        while waiting[-1][0] <= now:
            arrival, batch = waiting.pop()
            sampler.add(batch, arrival)
        yield frame.poses[0], *sampler.sample("tv", now)


def errors(frames, stream, seed):
    mean_speed = sum(math.hypot(*frame.poses[0].velocity) for frame in frames) / len(frames)
    for (_, before, _), (true, drawn, ahead) in pairwise(play(frames, stream, seed)):
        speed = math.dist(before.position, drawn.position) * TICK_RATE
        yield Errors(
            true.time - frames[0].poses[0].time,
            1000 * math.dist(true.position, drawn.position),
            100 * (speed - math.hypot(*true.velocity)) / mean_speed,
            degrees_apart(subject_in_view(true), subject_in_view(drawn)),
            ahead > 0,
        )


def measure(frames, stream):
    """The errors for each seed, with straight lines across gaps and with curves."""

    def runs():
        return [list(errors(frames, stream, seed)) for seed in range(SEEDS)]

    with patch("camrig.sampler.bridge", lambda *_: None):
        linear = runs()
    return {"linear": linear, "Hermite": runs()}


def summary(runs, field):
    values = [abs(getattr(each, field)) for run in runs for each in run]
    return f"{math.hypot(*values) / math.sqrt(len(values)):.3f} ({max(values):.3f})"


def plot(results, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(16, 2.4 * len(results)), layout="constrained")
    for row, (name, methods) in zip(figure.subplots(len(results), 3), results.items(), strict=True):
        for axes, field in zip(row, PLOTTED, strict=True):
            axes.set_title(f"{name}: error in {field}")
            for method, (run, *_) in methods.items():
                axes.plot([at.time for at in run], [getattr(at, field) for at in run], label=method)
    figure.axes[0].legend()
    figure.savefig(path)


def main():
    if not TRACK.exists():
        print(f"skipped: there is no {TRACK}")
        return
    frames = record()
    results = {stream.name: measure(frames, stream) for stream in STREAMS}
    print(
        "RMS (worst) error in position, mm | in speed, % | of the subject, degrees | extrapolated"
    )
    for name, methods in results.items():
        for method, runs in methods.items():
            guessed = fmean(each.extrapolated for run in runs for each in run)
            figures = (*(summary(runs, field) for field in PLOTTED), f"{guessed:.2%}")
            print(f"{name}, {method}:", " | ".join(figures))
    if len(sys.argv) > 1:
        plot(results, sys.argv[1])


if __name__ == "__main__":
    main()
