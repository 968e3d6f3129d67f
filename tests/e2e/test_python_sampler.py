"""The reference sampler, against the formulas that made its streams."""

import json
import math

import pytest
from pytest import approx

import camrig
import sampler_cases as streams
from make_vectors import vectors_text
from sampler_cases import OFFSET, START
from sampler_replays import REPLAYS, car_at
from sampler_vectors import STEADY_SPEED, VECTORS, check_samples, ripple

CASES = {case.name: case for case in streams.cases()}


def samples(case):
    """Pairs of the seconds since the case began, and the sampler's answer."""
    steps = streams.play(CASES[case] if isinstance(case, str) else case)
    return [(step["now"] - OFFSET - START, step["expect"]) for step in steps if "now" in step]


def shown(pose):
    return pose["time"] - START


def lags(case):
    return [now - shown(pose) for now, pose in samples(case)]


def degrees_between(a, b):
    cosine = abs(sum(x * y for x, y in zip(a, b, strict=True)))
    return math.degrees(2 * math.acos(min(cosine, 1)))


def ripple_of(case):
    return ripple([(now, pose["position"]) for now, pose in samples(case)], STEADY_SPEED)


def driver_output(nudge=0):
    """What a client's driver prints, with each time out by up to `nudge`."""
    for case in json.loads(VECTORS.read_text())["cases"]:
        for number, step in enumerate(case["steps"]):
            step["now" if "now" in step else "arrival"] += nudge * math.sin(number)
        replayed = streams.Case(case["name"], case["tickRate"], case["steps"], case["buffer"])
        yield from (json.dumps(pose) for _, pose in samples(replayed))


def test_the_vectors_are_up_to_date():
    fresh = VECTORS.read_text() == vectors_text()
    assert fresh, "tests/vectors/sampler.json is stale; the README beside it says how to remake it"


@pytest.mark.parametrize("nudge", [0, 1e-7, -1e-7])
def test_the_vectors_hold_however_a_language_rounds_its_times(nudge):
    assert check_samples(driver_output(nudge)) == approx(0.01, abs=0.001)


def test_a_driver_with_one_wrong_number_fails_the_check():
    lines = list(driver_output())
    lines[9] = lines[9].replace('"fov": 60.0', '"fov": 60.001')

    with pytest.raises(AssertionError, match="steady"):
        check_samples(lines)


@pytest.mark.parametrize("seed", range(3))
def test_a_steady_camera_stays_on_its_line_and_within_the_slew_of_its_speed(seed):
    case = streams.steady(seconds=20, seed=seed)

    assert ripple_of(case) < 0.0101
    for now, pose in samples(case):
        assert pose["position"] == approx(streams.straight(shown(pose))["position"])
        assert 0.1 <= now - shown(pose) <= 0.13


def test_a_circling_camera_is_as_smooth_when_the_buffer_covers_its_losses():
    assert ripple_of(streams.steady(20, seed=0, path=streams.circling, buffer=0.3)) < 0.011


@pytest.mark.parametrize("case", ["turning and zooming", "quaternion sign"])
def test_between_frames_a_pose_is_that_of_the_true_path(case):
    # A chord over 0.1 s of this circle is at most 10 (1 - cos 0.025) m inside it.
    sagitta = 10 * (1 - math.cos(0.025))
    for now, pose in samples(case)[3:]:
        true = streams.filming(now - 0.1)
        assert math.dist(pose["position"], true["position"]) <= sagitta
        for field in ("time", "sourceTime", "fov"):
            assert pose[field] == approx(true[field])
        for field in ("orientation", "localOrientation"):
            assert degrees_between(pose[field], true[field]) < 0.001
        (car,), (true_car,) = pose["targets"], true["targets"]
        assert car["position"] == approx(true_car["position"])
        assert degrees_between(car["orientation"], true_car["orientation"]) < 0.001


def test_before_its_first_pose_a_camera_has_none_and_then_waits_at_it():
    first, second, third, *_ = (pose for _, pose in samples("turning and zooming"))

    assert first is second is None
    assert third["position"] == streams.filming(0)["position"]


def test_a_cut_is_never_blended():
    cuts = set()
    for now, pose in samples("a cut"):
        true = streams.cutting(now - 0.1)
        assert (pose["cut"], pose["position"]) == (true["cut"], approx(true["position"]))
        assert pose["targets"][0]["position"] == approx(true["targets"][0]["position"], abs=0.1)
        cuts.add(pose["cut"])
    assert cuts == {1, 2}


def test_a_teleport_is_never_blended():
    for now, pose in samples("a teleport"):
        ball, true = pose["targets"][0], streams.teleporting(now - 0.1)["targets"][0]
        assert ball["cut"] == true["cut"]
        # At worst it stands still for a tick, at 8 m/s.
        assert ball["position"] == approx(true["position"], abs=0.8)


def test_through_a_loss_camera_and_subject_go_on_together_for_a_quarter_second():
    last = streams.slowed(0.1)
    lost = [(now, pose) for now, pose in samples("a long loss") if 0.2 < now < 0.8]

    assert len(lost) == 7
    for now, pose in lost:
        ahead = min(now - 0.2, 0.25)
        true = streams.slowed(0.1 + ahead)
        tangent = [x + v * ahead for x, v in zip(last["position"], last["velocity"], strict=True)]
        assert pose["extrapolated"] == approx(ahead)
        assert pose["position"] == approx(tangent)
        for field in ("time", "sourceTime", "orientation"):
            assert pose[field] == approx(true[field])
        assert pose["targets"][0]["position"] == approx(true["targets"][0]["position"])


def test_it_holds_through_an_outage_and_then_takes_up_the_path():
    held = [pose for now, pose in samples("outages") if now < 5]
    resumed = [(now, pose) for now, pose in samples("outages") if now > 5]

    assert held == [held[0]] * 4
    assert shown(held[0]) == approx(0.1 + 0.25)
    assert len(resumed) == 16
    for now, pose in resumed:
        assert (shown(pose), pose["extrapolated"]) == (approx(now - 0.1), 0)
        # For one buffer it is on the gap's chord. That and the path each go at 5 m/s at most.
        astray = 2 * 5 * max(0.1 - now % 5, 0)
        assert math.dist(pose["position"], streams.circling(now - 0.1)["position"]) < astray + 0.01


def test_reordered_repeated_and_split_frames_make_whole_poses():
    # From the moment that the overtaken tick arrives, until the tick that lacks a part.
    for now, pose in samples("reordered, repeated and split")[2:5]:
        time = now - 0.2
        targets = sorted((target["name"], target["position"]) for target in pose["targets"])
        assert targets == [("car", approx([time, 1, 0])), ("van", approx([time, 2, 0]))]
        assert pose["extrapolated"] == 0


def test_a_direction_changes_with_its_pose_and_obstacles_move_between_poses():
    for now, pose in samples("a director and obstacles"):
        time = now - 0.1
        *crate, door = pose["obstacles"]
        assert pose["direction"]["source"] == ("tv" if time < 0.2 else "blimp")
        assert len(crate) == (time >= 0.2)
        assert door["position"] == approx([2 * min(time, 0.3), 1, 0])
        assert degrees_between(door["orientation"], streams.yawed(90 * min(time, 0.3))) < 0.01


def replayed(case):
    """The camera, and pairs of each instant that is drawn and its sample."""
    return REPLAYS[case][0], [(now - 0.1, pose) for now, pose in samples(case)]


@pytest.mark.parametrize(
    "case", ["sent back, slowed and live again", "catching up", "a log paused, stepped and sought"]
)
def test_a_replay_shows_the_true_instant_at_the_true_rate(case):
    camera, drawn = replayed(case)
    for time, pose in drawn:
        number = camera.stretch(time)
        assert shown(pose) == approx(camera.action(time))
        assert pose["sourceTime"] == approx(500 + camera.action(time))
        assert pose["position"] == approx(camera.position(time))
        assert pose["rate"] == camera.stretches[number][2]
        assert pose.get("replay", False) == (number not in camera.live)
    assert {camera.stretch(time) for time, _ in drawn} == set(range(len(camera.stretches)))


@pytest.mark.parametrize("change", ["frozen", "thawed", "reversed"])
def test_through_a_loss_targets_move_with_the_playhead_and_not_with_the_clock(change):
    camera, drawn = replayed(f"{change} during a loss")
    changed_at = camera.stretches[1][0]
    after = [
        (time, pose)
        for time, pose in drawn
        if 0 < pose["extrapolated"] < 0.25 and time > changed_at + 0.1
    ]

    assert len(after) >= 2
    for time, pose in after:
        assert shown(pose) == approx(camera.action(time))
        assert pose["position"] == approx(camera.position(time))
        assert pose["targets"][0]["position"] == approx(car_at(camera.action(time)))


def test_targets_wait_if_the_last_two_poses_show_one_instant():
    _, drawn = replayed("back where it was")
    lost = [pose for time, pose in drawn if time > 0.3 and pose["extrapolated"]]

    assert len(lost) >= 2
    for pose in lost:
        assert pose["targets"][0]["position"] == approx(car_at(-2.9))


def test_fast_forward_guesses_no_more_than_a_quarter_second_of_action():
    camera, drawn = replayed("fast forward and a loss")
    lost = [pose for time, pose in drawn if 0.24 < time < 0.5]

    assert len(lost) >= 2
    for pose in lost:
        assert shown(pose) == approx(camera.action(0.2) + 0.25)
        assert pose["targets"][0]["position"] == approx(car_at(shown(pose)))


def test_a_camera_is_forgotten_after_a_minute_without_poses():
    (_, held), (_, forgotten) = samples("two cameras")[-2:]

    assert held["position"] == approx(streams.straight(0.2 + 0.25)["position"])
    assert forgotten is None


def test_a_small_step_back_of_the_local_clock_is_slewed_out():
    frames = streams.sent(30, range(180), streams.straight)
    steps = streams.in_order(frames, streams.drawn("a", 0.2, 6, 144))
    case = streams.Case("", 30, streams.with_clock_step(steps, 0.16, -0.04))

    assert ripple_of(case) < 0.0101
    # These are read on the clock that stepped, so the buffer of 0.1 s appears as 0.06.
    assert (lags(case)[0], lags(case)[-1]) == approx((0.1, 0.06), abs=0.001)


@pytest.mark.parametrize(("case", "leap"), [("back", -5), ("on", 3)])
def test_a_leap_of_the_local_clock_is_mapped_afresh(case, leap):
    assert lags(f"the clock leaps {case}")[-1] == approx(0.1 + leap)


def test_a_stall_and_its_burst_leave_the_clock_alone():
    assert lags("a stall and its burst")[-2:] == approx([0.1, 0.1])


@pytest.mark.parametrize("drift", [0.002, -0.002])
def test_a_drifting_clock_is_followed(drift):
    frames = streams.sent(10, range(1200), streams.straight, delay=lambda time: drift * time)
    case = streams.Case("", 10, streams.in_order(frames, streams.drawn("a", 1, 119, 1)))

    for now, pose in samples(case):
        # The least delay is found over the last 2 to 4 s.
        assert now - shown(pose) == approx(0.1 + drift * now, abs=4.2 * abs(drift))


def test_only_a_second_beyond_the_buffer_is_kept_even_after_a_month_of_ticks():
    sampler = camrig.Sampler(tick_rate=2000, buffer=0.1)
    for tick in range(2**32 - 10_000, 2**32 + 1, 400):
        pose = camrig.Pose(camera="a", time=(tick - 2**32) / 2000)
        sampler.add(camrig.Frame(tick=tick, poses=[pose]), arrival=pose.time)

    assert sampler.sample("a", now=-100).pose.time == approx(-1.2)
