"""Prints tests/vectors/sampler.json. tests/vectors/README.md has the command."""

import json

from sampler_cases import cases, play
from sampler_gaps import gap_cases

DECIMALS = 6


def _rounded(value):
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    if isinstance(value, float):
        number = round(value, DECIMALS)
        return int(number) if number.is_integer() else number
    return value


def vectors_text(*more_cases):
    """The vectors, with a step on each line so that a change makes a readable diff."""

    def compact(value):
        return json.dumps(_rounded(value), separators=(",", ":"))

    def case_text(case):
        head = compact({"name": case.name, "tickRate": case.tick_rate, "buffer": case.buffer})
        steps = map(compact, play(case._replace(steps=_rounded(case.steps))))
        return head[:-1] + ',"steps":[\n' + ",\n".join(steps) + "\n]}"

    texts = map(case_text, [*cases(), *gap_cases(), *more_cases])
    return '{"tolerance":0.0001,"cases":[\n' + ",\n".join(texts) + "\n]}\n"


if __name__ == "__main__":
    print(vectors_text(), end="")
