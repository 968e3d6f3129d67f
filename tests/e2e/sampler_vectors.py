"""Checks a client's sampler against tests/vectors/sampler.json."""

import json
import math
from itertools import pairwise

from pytest import approx

from processes import REPOSITORY

VECTORS = REPOSITORY / "tests" / "vectors" / "sampler.json"
STEADY_SPEED = 5  # Metres a second.
MAX_RIPPLE = 0.02

_ALWAYS = ("camera", "time", "position", "orientation", "fov", "cut", "rate", "extrapolated")


def ripple(timed_positions, true_speed):
    """The largest error in speed from one sample to the next, as a fraction of the true speed."""
    return max(
        abs(math.dist(start, end) / (later - earlier) / true_speed - 1)
        for (earlier, start), (later, end) in pairwise(timed_positions)
    )


def check_samples(lines, path=VECTORS):
    """Takes a driver's output, a line of JSON for each sample step. Returns the "steady" ripple."""
    vectors = json.loads(path.read_text())
    steps = [
        (case["name"], step) for case in vectors["cases"] for step in case["steps"] if "now" in step
    ]
    results = [json.loads(line) for line in lines if line.strip()]
    assert len(results) == len(steps), f"{len(results)} results for {len(steps)} sample steps"

    steady = []
    for (name, step), result in zip(steps, results, strict=True):
        got, expected = _flatten(result), _flatten(step["expect"])
        assert got == approx(expected, rel=0, abs=vectors["tolerance"]), (
            f"case {name!r}, now {step['now']}:\n     got {result}\nexpected {step['expect']}"
        )
        if name == "steady":
            steady.append((step["now"], result["position"]))

    measured = ripple(steady, STEADY_SPEED)
    assert measured < MAX_RIPPLE, f"the speed ripples by {measured:.2%}"
    return measured


def _flatten(sample):
    """The compared values, by path. An empty list is as good as none, and lists have no order."""
    if sample is None:
        return {}
    fields = {key: sample[key] for key in _ALWAYS}
    fields["sourceTime"] = sample.get("sourceTime")
    fields["replay"] = sample.get("replay", False)
    fields["localOrientation"] = sample.get("localOrientation") or []
    targets = sorted(sample.get("targets") or [], key=lambda target: target["name"])
    for number, target in enumerate(targets):
        for key in ("name", "position", "orientation"):
            fields[f"targets[{number}].{key}"] = target[key]
        fields[f"targets[{number}].cut"] = target.get("cut", 0)
    obstacles = sorted(sample.get("obstacles") or [], key=lambda obstacle: obstacle["name"])
    for number, obstacle in enumerate(obstacles):
        for key in ("name", "position", "orientation", "size"):
            fields[f"obstacles[{number}].{key}"] = obstacle[key]
    if direction := sample.get("direction"):
        fields.update(
            (f"direction.{key}", direction[key]) for key in ("source", "subject", "since")
        )

    flat = {}
    for key, value in fields.items():
        if isinstance(value, list):
            flat.update((f"{key}[{index}]", item) for index, item in enumerate(value))
        else:
            flat[key] = value
    return flat
