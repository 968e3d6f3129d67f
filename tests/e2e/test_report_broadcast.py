"""`camrig report` on walls, shots and events: worked by hand, and again from a bake's tables."""

import csv
import io
import json
import math
import re
from itertools import pairwise
from statistics import mean

import pytest
from pytest import approx

from processes import run
from tables import read_poses, write_track
from test_report import TICK, Page, measures, report, rig, scene_of

TRIPOD = ["position=[0,1,10]", "lens.subject_size=0"]


def write_walls(folder, *walls):
    """Each wall is (x0, x1, z): it faces along Z, and reaches from below the ground to 30 m."""
    lines = []
    for x0, x1, z in walls:
        lines += [f"v {x} {y} {z}" for x, y in [(x0, -1), (x1, -1), (x1, 30), (x0, 30)]]
        lines.append("f -4 -3 -2 -1")
    path = folder / "walls.obj"
    path.write_text("\n".join(lines) + "\n")
    return ["--level", path]


def write_events(folder, *rows, header="time,kind,subject,other"):
    path = folder / "events.csv"
    path.write_text("\n".join([header, *rows]) + "\n")
    return ["--events", path]


def write_hops(folder, seconds, *times):
    """A target that stands still but teleports at these times, so that a camera cuts."""
    rows = [
        f"{k / 10},{50 * sum(k / 10 >= time for time in times)},0,0,{k / 10 in times:d}"
        for k in range(10 * seconds + 1)
    ]
    path = folder / "hops.csv"
    path.write_text("\n".join(["time,x,y,z,teleport", *rows]))
    return path


@pytest.fixture
def walk(tmp_path):
    """From x = -10 to 10 in 10 s."""
    return write_track(tmp_path / "walk.csv", 10, hero=lambda t: (2 * t - 10, 0, 0))


def test_a_wall_half_way_hides_twice_its_width(walk, tmp_path):
    camera = measures(walk, *rig("tripod", *TRIPOD), *write_walls(tmp_path, (-1, 1, 5), (3, 4, 14)))
    assert camera["occludedSeconds"] == approx(4 / 2, abs=1.1 * TICK)
    assert camera["occludedPercent"] == approx(100 * camera["occludedSeconds"] / 10)
    assert (camera["clearanceMin"], camera["wallCrossings"]) == (approx(5), 0)


def test_a_camera_with_no_target_has_clearance_and_crossings_but_nothing_to_hide(tmp_path):
    circle = [*rig("turntable", "distance=8", "elevation=0", "spin=90", "avoid.enabled=false")]
    circle += ["--duration", 4]
    outside = measures(*circle, *write_walls(tmp_path, (-20, 20, -11.5)))
    assert (outside["clearanceMin"], outside["wallCrossings"]) == (approx(3.5), 0)
    assert "occludedPercent" not in outside
    across = measures(*circle, *write_walls(tmp_path, (-20, 20, 1)))
    assert across["wallCrossings"] == 2
    assert across["clearanceMin"] < 8 * math.radians(90) * TICK / 2


def test_a_group_counts_by_the_share_of_its_members(tmp_path):
    places = {"left": -4, "middle": 0, "right": 4, "afar": 400, "ignored": 0}
    paths = {name: lambda _, x=x: (x, 0, 0) for name, x in places.items()}
    members = 'targets=["left","middle","right",{target="afar",weight=1e-6}'
    members += ',{target="ignored",weight=0}]'
    take = [write_track(tmp_path / "still.csv", 2, **paths), *rig("tripod", members, *TRIPOD)]
    camera = measures(*take, *write_walls(tmp_path, (-1, 1, 5)))
    assert (camera["inFramePercent"], camera["occludedPercent"]) == approx((75, 25))

    # With no list, everyone. From this close, only the one in the middle is in frame.
    cramped = rig("group", "max_distance=2", "min_distance=1", "lens.max_fov=60")
    pair = write_track(tmp_path / "pair.csv", 2, **{name: paths[name] for name in list(paths)[:3]})
    assert measures(pair, *cramped)["inFramePercent"] == approx(100 / 3)


def test_the_first_and_last_shots_are_reported_apart(tmp_path):
    camera = measures(write_hops(tmp_path, 12, 0.5, 2.5, 7.5, 11), *rig("follow"), "--min-shot", 2)
    lengths = [0.5, 2, 5, 3.5, 1]
    assert [shot["length"] for shot in camera["shotList"]] == lengths
    assert [shot["whole"] for shot in camera["shotList"]] == [False, True, True, True, False]
    keys = ["shots", "shotMin", "shotMean", "shotMax", "shotFirst", "shotLast"]
    assert [camera[key] for key in keys] == approx([5, 2, 3.5, 5, 0.5, 1])

    camera = measures(write_hops(tmp_path, 4, 0.5), *rig("follow"), "--min-shot", 2)
    assert [camera.get(key) for key in keys] == [2, None, None, 3.5, 0.5, 3.5]


@pytest.fixture
def watched(tmp_path):
    """A camera stays at (0, 0.9, 0) and faces -Z. Its picture is twice as high as it is far."""
    paths = {
        "near": lambda t: (0, 0, -11.9),  # 1.8 m is 7.5% of the picture at 12 m.
        "far": lambda t: (0, 0, -12.1),
        "behind": lambda t: (0, 0, 5),
        "walled": lambda t: (-8, 0, -10),
        "leaving": lambda t: (2 * t, 0, -10),  # Out of frame after 5 s.
    }
    tracks = write_track(tmp_path / "cast.csv", 8, rate=10, start=100, **paths)
    with tracks.open("a") as table:
        table.write("100,victim,1,0,-5\n106.9,victim,1,0,-5\n")
    events = [
        "100.2,early,near,,",
        "102,size,far,near,",
        "102.5,unseen,far,behind,",
        "103,wall,walled,,",
        "104,both,near,leaving,",
        "105.9,exit,,leaving,",
        "106.1,gone,leaving,,",
        "107,kill,behind,victim,",
        "107.5,late,victim,,",
        "107.6,unwanted,near,,0",
        "107.7,nobody,,,",
    ]
    return [
        tracks,
        *rig("fly", "position=[0,0.9,0]", "lens.fov=90", "lens.aspect=1"),
        *write_walls(tmp_path, (-5, -3, -5)),
        *write_events(tmp_path, *events, header="time,kind,subject,other,priority"),
    ]


def test_an_event_is_caught_if_a_party_is_in_frame_in_sight_and_readable_a_second_before(watched):
    camera = measures(*watched)
    verdicts = {
        event["kind"]: (event["caught"], event["both"], event["atMoment"])
        for event in camera["eventList"]
    }
    assert verdicts == {
        "early": (True, True, True),
        "size": (True, False, True),
        "unseen": (False, False, False),
        "wall": (False, False, False),
        "both": (True, True, True),
        "exit": (True, True, False),
        "gone": (False, False, False),
        "kill": (True, False, True),
        "late": (True, True, False),
    }
    keys = ["events", "eventsCaught", "eventsBoth", "eventsAtMoment"]
    assert [camera[key] for key in keys] == [9, 6, 4, 4]
    assert camera["eventList"][1]["time"] == approx(102)


def test_an_event_is_judged_by_the_height_of_the_cameras_subject(tmp_path):
    take = [write_track(tmp_path / "drone.csv", 3, drone=lambda _: (0, 0, 0))]
    take += write_events(tmp_path, "2,flip,drone,")

    def caught(*params):
        tripod = rig("tripod", "position=[0,0,10]", "pivot=[0,0,0]", *params)
        return measures(*take, *tripod)["eventsCaught"]

    # At 10 m, 7 degrees span 1.22 m and 8 span 1.40 m. 0.1 m is 7.5% of 1.33 m.
    assert caught("lens.fov=7", "lens.subject_height=0.1") == 1
    assert caught("lens.fov=8", "lens.subject_height=0.1") == 0
    assert caught("lens.fov=7") == 0


def test_the_text_has_a_table_for_each_topic_that_applies_and_names_the_misses(watched):
    _, walls, events, notes = run("report", *watched).stdout.split("\n\n")
    assert walls.splitlines()[-1].split() == ["camera", "fly", "-", "-", "5.831", "0"]
    assert events == (
        "camera  rig  events  events caught  with both parties  shown at the moment\n"
        "camera  fly       9              6                  4                    4"
    )
    assert notes == "camera misses the events at 102.500, 103.000, 106.100 s\n"


def test_each_threshold_passes_at_the_measure_and_fails_past_it(tmp_path):
    take = [write_hops(tmp_path, 8, 1, 3, 7), *rig("follow", "avoid.enabled=false")]
    take += write_walls(tmp_path, (40, 60, 5)) + write_events(tmp_path, "5,bow,target,")
    camera = measures(*take)
    keys = {
        "--max-occluded": "occludedPercent",
        "--min-clearance": "clearanceMin",
        "--min-shot": "shotMin",
        "--max-shot": "shotMax",
        "--min-events-caught": "eventsCaught",
        "--min-events-at-moment": "eventsAtMoment",
    }

    def limits(harder):
        return [
            f"{option}={camera[key] + (harder if '--min' in option else -harder)}"
            for option, key in keys.items()
        ]

    assert measures(*take, *limits(0), "--max-wall-crossings=0") == camera
    missed = run("report", *take, *limits(0.01))
    assert missed.returncode == 1
    assert sorted(re.findall(r"is (?:above|below) (\S+)", missed.stderr)) == sorted(keys)


def test_thresholds_can_be_kept_to_one_camera_of_a_scene(walk, tmp_path):
    cameras = "[cameras.away]\nrig='fly'\nposition=[0,0,-50]\n"
    cameras += "[cameras.tv]\nrig='director'\nown_shots=false\nsources=['wide']\n"
    cameras += "[cameras.wide]\nrig='follow'\ntarget='hero'\nsmoothing=0\n"
    take = [walk, *scene_of(tmp_path, cameras), *write_events(tmp_path, "5,bow,hero,")]
    take += ["--min-events-caught", 1]
    assert run("report", *take).returncode == 1
    tv, wide = report(*take, "--camera", "tv", "--camera", "wide")["cameras"]
    assert tv["shotList"][0]["source"] == "wide"
    assert "errorRms" in wide and "errorRms" not in tv
    for key in ("inFramePercent", "accelerationRms", "eventsCaught"):
        assert tv[key] == approx(wide[key], abs=1e-6)


def test_the_page_lists_shots_and_events_as_text(tmp_path):
    name = "<b>&amp;"
    tracks = write_track(tmp_path / "t.csv", 4, **{name: lambda t: (500 * (t > 2), 0, 0)})
    events = write_events(tmp_path, f"1.5,<i>,{name},", "3,lost,stranger,")
    page = Page(tmp_path, tracks, *rig("director"), *events, *write_walls(tmp_path, (0, 1, 90)))
    assert not {"b", "i"} & {tag for tag, _ in page.elements}
    assert page.texts.count(name) == 3
    assert page.texts.count("cut short") == 2
    assert {"<i>", "Subject occluded, %", "Clearance from walls, m, up to 3"} <= set(page.texts)
    assert (len(page.all("circle", "caught")), len(page.all("circle", "uncaught"))) == (1, 1)


# ---- Worked again from the tables of a bake ----

WALLS = [(-12, 9, -4), (25, 44, 7), (50, 53, -30)]
RUNNERS = {
    "a": lambda t: (t - 8, 0, 0),
    "b": lambda t: (4, 0, -8 - t / 4),
    "c": lambda t: (30 + t, 0, 2 - t / 8),
    "d": lambda t: (70 - 2 * t, 0, 12),
}
EVENTS = [(3, "a", "b"), (6.5, "c", "d"), (7, "b", "a"), (12, "d", "c"), (15, "a", "d")]


def crosses_a_wall(start, end):
    for x0, x1, z in WALLS:
        if (start[2] - z) * (end[2] - z) < 0:
            along = (z - start[2]) / (end[2] - start[2])
            x, y, _ = (a + (b - a) * along for a, b in zip(start, end, strict=True))
            if x0 <= x <= x1 and -1 <= y <= 30:
                return True
    return False


def place_of(pose):
    return [pose[axis] for axis in "xyz"]


def clearance_of(pose):
    x, y, z = place_of(pose)
    return min(
        math.hypot(max(x0 - x, x - x1, 0), max(-1 - y, y - 30, 0), z - depth)
        for x0, x1, depth in WALLS
    )


def in_view(pose, point):
    """By the columns of the pose's rotation matrix."""
    x, y, z, w = (pose[part] for part in ("qx", "qy", "qz", "qw"))
    axes = [
        (1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)),
        (2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)),
        (2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)),
    ]
    offset = [a - b for a, b in zip(point, place_of(pose), strict=True)]
    return [sum(a * b for a, b in zip(axis, offset, strict=True)) for axis in axes]


def shows(pose, name):
    feet = RUNNERS[name](pose["time"])
    middle = (feet[0], feet[1] + 0.9, feet[2])
    x, y, z = in_view(pose, middle)
    height = -2 * z * math.tan(math.radians(pose["fov"] / 2))
    framed = z < 0 and abs(y) <= height / 2 and abs(x) <= height / 2 * 16 / 9
    return framed and 1.8 / height >= 0.075 and not crosses_a_wall(place_of(pose), middle)


@pytest.mark.parametrize("foresight", [0, 4])
def test_a_directors_measures_follow_from_its_baked_tables(tmp_path, foresight):
    take = [write_track(tmp_path / "match.csv", 16, rate=10, **RUNNERS)]
    take += rig("director", f"foresight={foresight}") + write_walls(tmp_path, *WALLS)
    take += write_events(tmp_path, *(f"{time},tag,{one},{other}" for time, one, other in EVENTS))
    cuts = tmp_path / "cuts.csv"
    poses = read_poses(run("bake", *take, "--out", "-", "--cuts", cuts).stdout)
    starts = [float(row["time"]) for row in csv.DictReader(io.StringIO(cuts.read_text()))]

    camera = measures(*take)

    lengths = [end - start for start, end in pairwise([*starts, 16])]
    assert len(lengths) > 2
    assert [shot["length"] for shot in camera["shotList"]] == approx(lengths, abs=1e-5)
    whole = lengths[1:-1]
    assert (camera["shotMin"], camera["shotMean"]) == approx((min(whole), mean(whole)), 1e-5)
    assert camera["clearanceMin"] == approx(min(map(clearance_of, poses)), abs=1e-5)
    for (time, *parties), event in zip(EVENTS, camera["eventList"], strict=True):
        before, then = (
            [shows(poses[round(at / TICK)], name) for name in parties] for at in (time - 1, time)
        )
        expected = {"caught": any(before), "both": all(before), "atMoment": any(then)}
        assert expected.items() <= event.items(), json.dumps(event)
