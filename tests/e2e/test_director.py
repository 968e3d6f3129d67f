"""An unstaffed director on whole rounds of a shooter, real and generated."""

import pytest

from matches import KILLS, write_match
from test_report import measures, rig

SEEDS = range(1, 7)


def directed(*take, foresight):
    return measures(*take, *rig("director", f"foresight={foresight}"))


@pytest.fixture
def real_round(real_data):
    tracks, events = (
        real_data("tracks/shooter_round.csv"),
        real_data("tracks/shooter_round.events.csv"),
    )
    return [tracks, "--frame", "source", "--events", events]


def test_with_foresight_it_is_on_a_real_rounds_kills_a_second_before(real_round):
    camera = directed(*real_round, foresight=5)
    assert camera["events"] == 8
    assert camera["eventsCaught"] >= 7
    assert min(shot["length"] for shot in camera["shotList"]) >= 2


def test_without_foresight_it_still_finds_most_of_them(real_round):
    camera = directed(*real_round, foresight=0)
    assert camera["eventsCaught"] > 4
    assert camera["shotMin"] >= 2


@pytest.mark.parametrize("walled", [False, True], ids=["in the open", "among buildings"])
def test_generated_rounds_do_as_well(tmp_path, walled):
    for seed in SEEDS:
        camera = directed(*write_match(tmp_path, seed, walled), foresight=5)
        assert camera["events"] >= KILLS - 1, seed
        assert camera["eventsCaught"] >= camera["events"] - 1, seed
        assert min(shot["length"] for shot in camera["shotList"]) >= 2, seed
        assert camera["inFramePercent"] > 99, seed


def test_among_buildings_with_no_foresight_it_keeps_its_subject_and_its_pace(tmp_path):
    for seed in SEEDS:
        camera = directed(*write_match(tmp_path, seed, walled=True), foresight=0)
        assert camera["shotMin"] >= 2, seed
        assert camera["occludedPercent"] < 5, seed
        assert camera["wallCrossings"] == 0, seed
