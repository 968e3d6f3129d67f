"""Draws a plain and a foresighted camera after the generated track, at equal RMS acceleration."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from followers import baked
from scoring import path_at, rms, rms_acceleration, scored, warmed_up
from tracks import RATE, Points, generated_passes

SMOOTHING, FORESIGHT = 0.25, 1
INK, GREY, ORANGE, BLUE = "#1f2328", "#c9cfd6", "#e8710a", "#0b6bcb"
STYLE = {
    "font.size": 11,
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
}


@dataclass
class Camera:
    name: str
    colour: str
    path: Points


def draw_positions(axes: Axes, times: Points, ball: Points, cameras: list[Camera]) -> None:
    axes.plot(times, ball[:, 2], color=GREY, linewidth=6, solid_joinstyle="miter", label="Ball")
    for camera in cameras:
        axes.plot(times, camera.path[:, 2], color=camera.colour, linewidth=2, label=camera.name)
    axes.set_ylabel("Across the pitch")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)


def draw_distances(axes: Axes, times: Points, ball: Points, cameras: list[Camera]) -> None:
    for row, camera in enumerate(cameras):
        distances = np.linalg.norm(camera.path - ball, axis=1)
        axes.plot(times, distances, color=camera.colour, linewidth=2)
        axes.fill_between(times, distances, color=camera.colour, alpha=0.15, linewidth=0)
        style = {
            "color": camera.colour,
            "weight": "bold",
            "ha": "right",
            "transform": axes.transAxes,
        }
        axes.text(1, 0.75 - 0.22 * row, f"{rms(camera.path - ball):.2f} m RMS", **style)
    axes.set(xlim=(times[0], times[-1]), ylim=(0, None), ylabel="From the ball")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the path of camrig")
    parser.add_argument("picture", type=Path, help="the file to write")
    arguments = parser.parse_args()
    program, ball = arguments.program.resolve(), generated_passes()

    plain = scored(baked(program, ball, foresight=0)(SMOOTHING))
    foreseen = path_at(rms_acceleration(plain), warmed_up(baked(program, ball, FORESIGHT)))
    cameras = [
        Camera("Plain spring", ORANGE, plain),
        Camera(f"{FORESIGHT} s of foresight", BLUE, foreseen),
    ]
    times = scored(np.arange(len(ball)) / RATE)
    with rc_context(STYLE):
        figure = Figure(figsize=(9, 4.8), layout="constrained")
        figure.suptitle("Two equally smooth cameras follow a ball", size=14, weight="bold")
        upper, lower = figure.subplots(2, sharex=True, height_ratios=[2, 1])
        draw_positions(upper, times, scored(ball), cameras)
        draw_distances(lower, times, scored(ball), cameras)
        for axes in (upper, lower):
            axes.xaxis.set_major_formatter("{x:g} s")
            axes.yaxis.set_major_formatter("{x:g} m")
        upper.set_yticks(range(0, 16, 5))
        figure.align_ylabels()
        figure.savefig(arguments.picture, dpi=100)
    # A palette makes the file a third of the size.
    Image.open(arguments.picture).convert("RGB").quantize(256, Image.MAXCOVERAGE).save(
        arguments.picture
    )


if __name__ == "__main__":
    main()
