"""For `./dev soak`: directs many generated rounds, and prints the table in docs/director.md."""

import itertools
import json
import tempfile
from pathlib import Path
from statistics import mean

from matches import write_match
from processes import run

ROUNDS = 40


def direct(folder, seed, walled, foresight):
    take = write_match(folder, seed, walled)
    report = run("report", *take, "--rig", "director", "--set", f"foresight={foresight}", "--json")
    return json.loads(report.stdout)["cameras"][0]


def summary_of(cameras):
    def total(key):
        return sum(camera[key] for camera in cameras)

    return [
        f"{total('eventsCaught')} of {total('events')}",
        total("eventsBoth"),
        total("eventsAtMoment"),
        f"{min(camera['shotMin'] for camera in cameras):.1f} s",
        f"{mean(camera['shotMean'] for camera in cameras):.1f} s",
        f"{mean(camera['accelerationRms'] for camera in cameras):.1f} m/s²",
    ]


def main():
    print("| Rounds | Foresight | Caught | Both | At the moment | Shortest | Mean | Acceleration |")
    with tempfile.TemporaryDirectory() as folder:
        for walled, foresight in itertools.product([False, True], [5, 0]):
            cameras = [
                direct(Path(folder), seed, walled, foresight) for seed in range(1, ROUNDS + 1)
            ]
            rounds = f"{ROUNDS} generated, {'among buildings' if walled else 'in the open'}"
            print("", rounds, f"{foresight} s", *summary_of(cameras), "", sep=" | ")
            missed = [camera["events"] - camera["eventsCaught"] for camera in cameras]
            print(f"  {sum(count > 1 for count in missed)} of them missed more than one kill")


if __name__ == "__main__":
    main()
