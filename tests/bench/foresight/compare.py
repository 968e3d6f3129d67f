"""Prints how close each follower stays to its subject, at equal RMS acceleration.

docs/foresight.md has the method. A missed target is a result: only a failure to measure gives an
exit status other than 0.
"""

import argparse
import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from followers import REPOSITORY, Follower, baked, camera_controls, optimum
from scoring import path_at, rms, rms_acceleration, scored, warmed_up
from tracks import REAL_TRACKS, Points, generated_passes

# For each smoothing of the plain spring, the most that FULL_FORESIGHT may be of the optimum.
TARGET_RATIOS = {0.25: 1.25, 0.5: 1.5}
FULL_FORESIGHT = 1
LITTLE_FORESIGHTS = (0.05, 0.1, 0.25)


@dataclass
class Scores:
    """RMS distances in metres, all at one RMS acceleration."""

    acceleration: float
    spring: float
    camera_controls: float
    little_foresight: list[float]
    full_foresight: float
    optimum: float


def load_tracks() -> dict[str, Points]:
    folder = Path(os.environ.get("CAMRIG_DATA", REPOSITORY.parent / "shared" / "data"))
    tracks = {}
    for name, read in REAL_TRACKS.items():
        file = folder / "tracks" / f"{name}.csv"
        if file.exists():
            tracks[name] = read(file)
        else:
            print(f"SKIPPED: there is no {file}; set CAMRIG_DATA to the folder that has tracks/")
    return tracks | {"generated": generated_passes()}


def measure(program: Path, subject: Points, smoothing: float, scratch: Path) -> Scores:
    spring = scored(baked(program, subject, foresight=0)(smoothing))
    acceleration = rms_acceleration(spring)

    def distance(follow: Follower) -> float:
        return rms(path_at(acceleration, follow) - scored(subject))

    def distance_with(foresight: float) -> float:
        return distance(warmed_up(baked(program, subject, foresight)))

    with camera_controls(subject, scratch) as controls:
        return Scores(
            acceleration=acceleration,
            spring=rms(spring - scored(subject)),
            camera_controls=distance(warmed_up(controls)),
            little_foresight=[distance_with(foresight) for foresight in LITTLE_FORESIGHTS],
            full_foresight=distance_with(FULL_FORESIGHT),
            # Solved for the scored ticks alone, so that it is a true bound on them.
            optimum=distance(optimum(scored(subject))),
        )


def print_row(track: str, *cells: str | float) -> None:
    texts = [cell if isinstance(cell, str) else f"{cell:#.3g}" for cell in cells]
    print(f"{track:<14}" + "".join(f"{text:>9}" for text in texts), flush=True)


def print_verdict(target: str, missed_on: list[str]) -> None:
    print(f"  {target}: " + (f"MISSED on {', '.join(missed_on)}" if missed_on else "met"))


def print_table(program: Path, tracks: dict[str, Points], smoothing: float, scratch: Path) -> None:
    print(f"\nRMS distance in metres, at the RMS acceleration of smoothing {smoothing}")
    ahead = [f"{foresight} s" for foresight in (*LITTLE_FORESIGHTS, FULL_FORESIGHT)]
    print_row("", "", "plain", "camera-", *ahead, "", f"{ahead[-1]} /")
    print_row("track", "m/s^2", "spring", "controls", *["ahead"] * len(ahead), "optimum", "optimum")
    too_far, worse_than_spring = [], []
    for name, subject in tracks.items():
        scores = measure(program, subject, smoothing, scratch)
        ratio = scores.full_foresight / scores.optimum
        print_row(
            name,
            scores.acceleration,
            scores.spring,
            scores.camera_controls,
            *scores.little_foresight,
            scores.full_foresight,
            scores.optimum,
            ratio,
        )
        if ratio > TARGET_RATIOS[smoothing]:
            too_far.append(name)
        if max(scores.little_foresight) > scores.spring:
            worse_than_spring.append(name)
    target = f"{ahead[-1]} of foresight is within {TARGET_RATIOS[smoothing]} times the optimum"
    print_verdict(target, too_far)
    print_verdict("little foresight is no worse than the spring", worse_than_spring)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the path of camrig")
    program = parser.parse_args().program.resolve()
    tracks = load_tracks()
    with TemporaryDirectory() as scratch:
        for smoothing in TARGET_RATIOS:
            print_table(program, tracks, smoothing, Path(scratch))


if __name__ == "__main__":
    main()
