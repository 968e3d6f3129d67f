"""The reference sampler on a real server's replays. The `vectors` fixture holds the rest to it."""

from itertools import groupby, pairwise

from pytest import approx

from replay_scenarios import HERO_SPEED
from sampler_cases import play
from sampler_vectors import MAX_RIPPLE
from served_replays import DRAW_RATE

# A change of speed is spread over the frames that were lost at it: at most 0.1 s of them.
NEAR = DRAW_RATE // 10


def rates_of(shot):
    return [rate for rate, _ in groupby(round(sample["rate"], 3) for sample in shot)]


def smooth_shots(case):
    """Checks each shot's motion, and returns whether it is a replay and the rates that it has."""
    samples = [step["expect"] for step in play(case) if "now" in step]
    lead = samples[0]["position"][0] - HERO_SPEED * samples[0]["time"]
    shots = [list(shot) for _, shot in groupby(samples, lambda sample: sample["cut"])]
    for shot in shots:
        for n, (before, sample) in enumerate(pairwise(shot)):
            rates = [near["rate"] for near in shot[max(n - NEAR, 0) : n + NEAR]]
            slack = MAX_RIPPLE * max(map(abs, rates)) + 1e-6
            rate = (sample["position"][0] - before["position"][0]) * DRAW_RATE / HERO_SPEED
            assert min(rates) - slack <= rate <= max(rates) + slack, (before, sample)

            hero = next(target for target in sample["targets"] if target["name"] == "hero")
            along = approx(lead + HERO_SPEED * sample["time"], abs=1e-3)
            assert (sample["position"][0], hero["position"][0]) == (along, along)
    return [(shot[0].get("replay", False), rates_of(shot)) for shot in shots]


def test_an_instant_replay_is_smooth_between_its_cuts(recorded):
    assert smooth_shots(recorded.case) == [(False, [1]), (True, [0.25, 0, -0.5]), (False, [1])]


def test_playback_is_smooth_between_its_seeks(played_case):
    shots = [(False, [0.5, 0.25, 0]), (False, [0, 0.25]), (False, [0.25])]
    assert smooth_shots(played_case) == shots
