"""Replays as a real server sends them, as cases for the samplers."""

import random
import time
from pathlib import Path
from typing import NamedTuple

from replay_scenarios import TICK, set_up_live
from sampler_cases import OFFSET, Case, in_order

DRAW_RATE = 144
STAGE_TICKS = 15


class Recorded(NamedTuple):
    log: Path
    unix_time: float  # About when its room opened.
    pose: dict  # One of `tv`'s, from before the replay.
    case: Case


def record_instant_replay(client, folder):
    """The server has `--record FOLDER`."""
    opened = time.time()
    pose = set_up_live(client)
    changes = [{"back": 1, "speed": 0.25}, {"speed": 0}, {"speed": -0.5}, {"live": True}]
    requests = [{"setPlayhead": {"camera": "tv", **change}} for change in changes]
    case = _case("instant replay", client, requests)
    log = client.ask(record={"action": "STOP"})["recording"]["file"]
    return Recorded(folder / log, opened, pose, case)


def playback_case(client):
    """The server plays `bake_log`'s log, paused."""
    client.ask(setPlayback={"time": 1, "paused": False, "speed": 0.5})
    changes = [{"speed": 0.25}, {"paused": True}, {"time": 3}, {"paused": False}, {"time": 2}]
    return _case("playback", client, [{"setPlayback": change} for change in changes])


def _case(name, client, requests):
    """Each frame is delayed by 0 to 30 ms, and one in ten is lost."""
    client.ok(subscribe={"cameras": ["tv"], "targets": True})
    client.catch_up()
    frames = [client.frame() for _ in range(STAGE_TICKS)]
    for request in requests:
        assert "error" not in client.ask(**request)
        frames += client.catch_up()
        frames += [client.frame() for _ in range(STAGE_TICKS)]

    # By tick, so that how late this process reads them changes nothing.
    chance = random.Random(7)
    times = [OFFSET + int(frame["tick"]) * TICK for frame in frames]
    arrivals = [
        {"arrival": sent + 0.03 * chance.random(), "frame": frame}
        for sent, frame in zip(times, frames, strict=True)
        if chance.random() >= 0.1
    ]
    count = round((times[-1] - times[0] - 0.1) * DRAW_RATE)
    drawn = [{"now": times[0] + 0.2013 + n / DRAW_RATE, "camera": "tv"} for n in range(count)]
    return Case(name, round(1 / TICK), in_order(arrivals, drawn))
