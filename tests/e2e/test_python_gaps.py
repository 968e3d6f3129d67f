"""The reference sampler on batches and across gaps, against the formulas that made its streams."""

import math
from itertools import pairwise

import pytest
from pytest import approx

import sampler_gaps as gaps
from sampler_cases import Case, drawn, in_order, sent, straight
from test_python_sampler import degrees_between, lags, samples, shown

CASES = {case.name: case for case in gaps.gap_cases()}


def poses(name):
    return [pose for _, pose in samples(CASES[name])]


@pytest.mark.parametrize(
    ("pacing", "ticks"),
    [
        ({}, 0),
        ({"udp": True}, 0),
        ({"pose_rate": 500, "batch_time": 0.01}, 0),
        ({"pose_rate": 25}, 2),
        ({"batch_time": 0.1}, 7),
        ({"batch_time": 0.099999994}, 7),
        ({"pose_rate": 20, "batch_time": 0.1}, 9),
        ({"batch_time": 0.1, "udp": True}, 14),
        ({"pose_rate": 1, "batch_time": 1}, 120),
    ],
)
def test_the_lag_grows_by_the_ticks_between_messages_and_twice_that_by_udp(pacing, ticks):
    frames = sent(60, range(0, 181, 6), straight)
    case = Case("", 60, in_order(gaps.paced(-1, **pacing), frames, drawn("a", 3, 3.1, 10)))

    assert lags(case) == approx([0.1 + ticks / 60])


def test_only_the_newest_frame_of_a_batch_sets_the_clock():
    assert lags(CASES["long batches"]) == approx([1.1] * 12)
    assert not any(pose["extrapolated"] for pose in poses("long batches"))


def test_a_change_of_pacing_neither_jumps_nor_goes_back_nor_runs_dry():
    drawn_poses = poses("batching begins and ends")
    speeds = [(shown(b) - shown(a)) * 20 for a, b in pairwise(drawn_poses)]
    lag = lags(CASES["batching begins and ends"])

    assert (lag[0], max(lag), lag[-1]) == approx((0.1, 0.1 + 16 / 60, 0.1))
    assert 0 < min(speeds) < max(speeds) < 2
    assert not any(pose["extrapolated"] for pose in drawn_poses)


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("surging at 10 Hz", gaps.surging),
        ("a lost batch", gaps.surging),
        ("from a cut at 10 Hz", gaps.thrown),
    ],
)
def test_a_polynomial_path_is_bridged_exactly(name, path):
    for pose in poses(name):
        true = path(shown(pose))
        # Between adjacent ticks it is on their chord, which is a t^2 / 8 from the path.
        adjacent = name == "a lost batch" and not 7 < shown(pose) * 60 < 15
        metres, degrees = (7e-4, 7e-3) if adjacent else (1e-9, 1e-5)
        assert math.dist(pose["position"], true["position"]) < metres
        assert degrees_between(pose["orientation"], true["orientation"]) < degrees
        assert pose["extrapolated"] == 0


def test_a_circle_is_followed_and_its_subject_stays_in_the_picture_and_a_flag_in_the_world():
    # A chord would be 10 (1 - cos 0.1) m, or 50 mm, inside the circle.
    for pose in poses("round a circle at 10 Hz"):
        true = gaps.orbiting(shown(pose))
        _, flag, horse = pose["targets"]
        assert math.dist(pose["position"], true["position"]) < 1e-4
        assert degrees_between(pose["orientation"], true["orientation"]) < 1e-5
        assert math.dist(horse["position"], gaps.round_at(6, 0, shown(pose))) < 1e-4
        assert flag["position"] == approx(gaps.FLAG)


def test_a_teleport_in_a_gap_is_not_blended():
    heights = [pose["targets"][0]["position"][1] for pose in poses("round a circle at 10 Hz")]

    assert heights == approx([0] * 8)


def test_a_camera_at_rest_stays_so_and_then_sets_off_smoothly():
    for pose in poses("from rest at 10 Hz"):
        # A chord would be 16 * 0.1^2 / 8 m, or 20 mm, ahead.
        error = 2e-3 if shown(pose) > 0.1 else 0
        assert pose["position"] == approx(gaps.setting_off(shown(pose))["position"], abs=error)


@pytest.mark.parametrize(
    ("name", "metres", "degrees"), [("a flick at 10 Hz", 1, 20), ("a stop during an outage", 5, 50)]
)
def test_a_velocity_that_did_not_last_causes_no_overshoot(name, metres, degrees):
    level = gaps.braking(0)["orientation"]
    gone = [pose["position"][0] / metres for pose in poses(name)]
    turned = [degrees_between(pose["orientation"], level) / degrees for pose in poses(name)]

    assert turned == approx(gone, abs=1e-6)
    assert gone == sorted(gone)
    assert 0 <= gone[0] < 0.5 < gone[-1] <= 1
