"""Writes track tables and reads pose tables."""

import csv
import io


def write_track(path, seconds, rate=30, start=0, **targets):
    """Samples each named target, a function from seconds since `start` to (x, y, z)."""
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["time", "id", "x", "y", "z"])
        for sample in range(round(seconds * rate) + 1):
            elapsed = sample / rate
            for name, position_at in targets.items():
                table.writerow([start + elapsed, name, *position_at(elapsed)])
    return path


def read_poses(text):
    """The rows of a pose table as dicts, with every column but `camera` as a number."""
    return [
        {column: cell if column == "camera" else float(cell) for column, cell in row.items()}
        for row in csv.DictReader(io.StringIO(text))
    ]
