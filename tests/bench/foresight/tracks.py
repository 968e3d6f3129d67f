"""The subjects' paths, each as rows of x, y and z in metres, 60 a second."""

import csv
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RATE = 60

Points = NDArray[np.float64]


def resampled(times: Points, points: Points) -> Points:
    elapsed = times - times[0]
    ticks = np.arange(int(elapsed[-1] * RATE) + 1) / RATE
    return np.column_stack([np.interp(ticks, elapsed, axis) for axis in points.T])


def read_samples(file: Path, columns: str, **wanted: str) -> tuple[Points, Points]:
    """The times and positions in `columns`, of the rows that have the `wanted` cells."""
    with file.open(newline="") as text:
        rows = [row for row in csv.DictReader(text) if wanted.items() <= row.items()]
    table = np.array([[float(row[column]) for column in columns.split(",")] for row in rows])
    return table[:, 0], table[:, 1:]


def football(file: Path) -> Points:
    """Frames at 20 Hz, in percent of a pitch of 105 by 68 m."""
    frames, points = read_samples(file, "frame,x,y,z", player="0")
    return resampled(frames / 20, points * [1.05, 0.68, 1])


def car_soccer(file: Path) -> Points:
    """A stretch of play with no kick-off, in centimetres."""
    times, points = read_samples(file, "time,x,y,z", id="ball")
    in_play = (times >= 205) & (times <= 290)
    return resampled(times[in_play], points[in_play] / 100)


def race_car(file: Path) -> Points:
    """Lines 448 to 955, which have no pause or jump."""
    columns = "Timestamp,Motion_WorldPositionX,Motion_WorldPositionY,Motion_WorldPositionZ"
    milliseconds, points = read_samples(file, columns)
    clean = slice(446, 954)
    return resampled(milliseconds[clean] / 1000, points[clean])


def shooter(file: Path) -> Points:
    """A player who survives, from just before the round starts, in inches."""
    times, points = read_samples(file, "time,x,y,z", id="t10")
    return resampled(times[times >= 18], points[times >= 18] * 0.0254)


def drone(file: Path) -> Points:
    return resampled(*read_samples(file, "t,px,py,pz"))


# By the name of the file, less its ".csv".
REAL_TRACKS: dict[str, Callable[[Path], Points]] = {
    "football_goal": football,
    "car_soccer": car_soccer,
    "race_car": race_car,
    "shooter_round": shooter,
    "drone": drone,
}


def generated_passes() -> Points:
    """A ball that is passed about a pitch. It slows as it rolls, and each kick is a corner."""
    # When, and from where, it is kicked.
    kicks = np.array(
        [
            (0.0, 0, 4),
            (2.5, 3, 5),
            (3.7, 13, 16),
            (5.0, 21, 1),
            (6.0, 31, 11),
            (7.1, 44, 17),
            (8.3, 49, 2),
            (9.2, 61, 9),
            (11.0, 64, 9.5),
        ]
    )
    times = np.arange(round(kicks[-1, 0] * RATE) + 1) / RATE
    passes, share = np.divmod(np.interp(times, kicks[:, 0], np.arange(len(kicks))), 1)
    rolled = passes + np.expm1(-share) / np.expm1(-1)
    x, z = (np.interp(rolled, np.arange(len(kicks)), axis) for axis in kicks[:, 1:].T)
    return np.column_stack([x, np.zeros_like(x), z])
