"""`camrig report`, on motions whose measures follow from a formula."""

import json
import math
import re
from html.parser import HTMLParser
from itertools import pairwise

import pytest

from processes import run
from tables import read_poses, write_track

TICK = 1 / 60
SPEED = 10
MOTION = {"accelerationRms", "jerkRms", "angularAccelerationRms"}
ERROR = {"errorRms", "errorMax"}
IN_FRAME = {"inFramePercent", "inFrameSeconds"}
SHOTS = {"shots", "shotMax", "shotFirst", "shotLast", "shotList"}
ALWAYS = {"name", "rig", "cuts", "cutTimes"} | SHOTS


@pytest.fixture
def line(tmp_path):
    """One target that goes along +X at SPEED for 20 s, from time 100."""
    return write_track(tmp_path / "line.csv", 20, start=100, car=lambda t: (SPEED * t, 0, 0))


@pytest.fixture
def teleport(tmp_path):
    """As `line` for 4 s, but put 500 m aside at time 102."""
    rows = [
        f"{100 + k / 60},{SPEED * k / 60},0,{500 * (k >= 120)},{k == 120:d}" for k in range(241)
    ]
    path = tmp_path / "teleport.csv"
    path.write_text("\n".join(["time,x,y,z,teleport", *rows]))
    return path


def rig(name, *assignments):
    return ["--rig", name, *(word for each in assignments for word in ("--set", each))]


def scene_of(tmp_path, text):
    path = tmp_path / "scene.toml"
    path.write_text(text)
    return ["--scene", path]


def report(*arguments):
    result = run("report", *arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def measures(*arguments):
    (camera,) = report(*arguments)["cameras"]
    return camera


class Page(HTMLParser):
    """The HTML report: its `elements` as (tag, attributes), and its `texts`."""

    def __init__(self, folder, *arguments):
        super().__init__()
        self.elements, self.texts = [], []
        path = folder / "report.html"
        result = run("report", *arguments, "--out", path)
        assert (result.returncode, result.stdout) == (0, ""), result.stderr
        self.source = path.read_text()
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text.strip())

    def all(self, tag, kind):
        return [given for name, given in self.elements if (name, given.get("class")) == (tag, kind)]


def test_a_steady_target_is_trailed_by_its_speed_times_the_smoothing(line):
    whole = report(line, *rig("follow", "smoothing=0.25"))
    assert (whole["start"], whole["duration"], whole["tickRate"]) == (100, 20, 60)
    (camera,) = whole["cameras"]
    assert camera.keys() == ALWAYS | MOTION | ERROR | IN_FRAME
    assert camera["errorMax"] == pytest.approx(SPEED * 0.25, rel=1e-3)
    assert camera["errorRms"] == pytest.approx(SPEED * 0.25, rel=0.02)
    assert (camera["inFramePercent"], camera["cuts"], camera["cutTimes"]) == (100, 0, [])
    assert camera["inFrameSeconds"] == pytest.approx(20)


def test_a_speed_limit_counts_as_error(line):
    camera = measures(line, *rig("follow", "smoothing=0", "max_speed=4"))
    behind = (SPEED - 4) * 20
    assert camera["errorMax"] == pytest.approx(behind, rel=0.01)
    assert camera["errorRms"] == pytest.approx(behind / math.sqrt(3), rel=0.01)


def test_lengths_are_metres_in_any_frame(line):
    camera = measures(line, "--frame", "unreal", *rig("follow", "smoothing=0.25"))
    assert camera["errorMax"] == pytest.approx(SPEED * 0.25 / 100, rel=1e-3)


def test_the_error_is_the_distance_from_a_rigid_bake_whatever_the_foresight(tmp_path):
    track = write_track(tmp_path / "s.csv", 6, car=lambda t: (5 * t, 0, 3 * math.sin(2 * t)))

    def baked(*assignments):
        table = run("bake", track, *rig("follow", *assignments), "--out", "-").stdout
        return [(pose["x"], pose["y"], pose["z"]) for pose in read_poses(table)]

    errors = list(map(math.dist, baked("foresight=1"), baked("smoothing=0")))
    camera = measures(track, *rig("follow", "foresight=1"))
    assert camera["errorMax"] == pytest.approx(max(errors), abs=1e-5)
    assert camera["errorRms"] == pytest.approx(math.hypot(*errors) / math.sqrt(361), abs=1e-5)
    assert camera["inFrameSeconds"] == pytest.approx(6)


def test_the_users_own_input_is_not_error(tmp_path):
    still = write_track(tmp_path / "still.csv", 2, car=lambda t: (0, 0, 0))
    inputs = tmp_path / "inputs.csv"
    inputs.write_text("time,camera,yaw\n0,camera,0\n1,camera,90\n2,camera,90\n")
    camera = measures(still, *rig("orbit"), "--inputs", inputs)
    assert camera["accelerationRms"] > 1
    assert camera["errorMax"] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("tick_rate", [30, 240])
def test_a_turntable_accelerates_as_a_circle_does_and_has_no_subject(tick_rate):
    table = rig("turntable", "distance=8", "elevation=60", "spin=90")
    camera = measures(*table, "--duration", 9, "--tick-rate", tick_rate)
    radius, spin = 8 * math.cos(math.radians(60)), math.radians(90)
    assert camera.keys() == ALWAYS | MOTION
    assert camera["accelerationRms"] == pytest.approx(radius * spin**2, rel=1e-3)
    assert camera["jerkRms"] == pytest.approx(radius * spin**3, rel=1e-3)
    assert camera["angularAccelerationRms"] == pytest.approx(0, abs=1e-6)


def test_a_cockpit_has_the_angular_acceleration_of_its_body_and_no_subject_in_frame(tmp_path):
    path = tmp_path / "spin.csv"
    rows = [f"{k / 60},0,0,0,{12 * (k / 60) ** 2 / 2}" for k in range(241)]
    path.write_text("\n".join(["time,x,y,z,yaw", *rows]))
    camera = measures(path, *rig("first_person", "relative=true"))
    assert camera.keys() == ALWAYS | MOTION | ERROR
    assert camera["angularAccelerationRms"] == pytest.approx(12, rel=0.01)


@pytest.mark.parametrize(
    ("way", "fov", "aspect", "edge"),
    [
        ((1, 0, 0), 90, 1.5, 15),
        ((-1, 0, 0), 90, 0.5, 5),
        ((0, 1, 0), 60, 2, 10 * math.tan(math.radians(30))),
        ((0, 0, 1), 90, 1, 10),
    ],
    ids=["right", "left", "top", "behind"],
)
def test_a_camera_that_cannot_turn_loses_its_subject_at_the_edge(tmp_path, way, fov, aspect, edge):
    track = write_track(tmp_path / "walk.csv", 10, car=lambda t: [2 * t * part for part in way])
    fixed = ["offset=[0,0,10]", "look_at_target=false", "smoothing=0", "max_speed=0.001"]
    camera = measures(track, *rig("follow", *fixed, f"lens.fov={fov}", f"lens.aspect={aspect}"))
    assert camera["inFrameSeconds"] == pytest.approx(edge / 2, abs=1.1 * TICK)
    assert camera["inFramePercent"] == pytest.approx(100 * camera["inFrameSeconds"] / 10)


def test_a_flagged_teleport_is_one_cut_and_no_acceleration(tmp_path):
    path = tmp_path / "hop.csv"
    path.write_text("time,x,y,z,teleport\n100,0,0,0,0\n101,0,0,0,0\n102,500,0,0,1\n103,500,0,0,0\n")
    camera = measures(path, *rig("follow"))
    assert (camera["cuts"], camera["cutTimes"]) == (1, [pytest.approx(102)])
    assert [camera[key] for key in MOTION | ERROR] == pytest.approx([0] * 5, abs=1e-6)


def test_the_time_after_a_target_has_gone_is_not_measured(line):
    camera = measures(line, *rig("follow", "smoothing=0"), "--duration", 30)
    assert camera["inFrameSeconds"] == pytest.approx(20, abs=1.1 * TICK)
    assert (camera["inFramePercent"], camera["cuts"]) == (100, 0)
    assert camera["accelerationRms"] == pytest.approx(0, abs=1e-3)


def test_cuts_past_the_limit_are_counted_but_not_listed(tmp_path):
    path = tmp_path / "hops.csv"
    path.write_text("time,x,y,z,teleport\n" + "".join(f"{k / 10},{k},0,0,1\n" for k in range(1101)))
    camera = measures(path, *rig("follow"))
    assert (camera["cuts"], camera["shots"], len(camera["shotList"])) == (1100, 1101, 1001)
    assert camera["cutTimes"] == pytest.approx([k / 10 for k in range(1, 1001)], abs=1.1 * TICK)


def test_the_table_has_a_row_for_each_camera_and_a_dash_for_what_does_not_apply(tmp_path):
    path = tmp_path / "hop.csv"
    path.write_text("time,id,x,y,z,teleport\n7,a,0,0,0,0\n8,a,0,0,0,0\n9,a,50,0,0,1\n")
    cameras = "[cameras.'télé']\nrig='follow'\ntarget='a'\n[cameras.free]\nrig='fly'\n"
    assert run("report", path, *scene_of(tmp_path, cameras)).stdout == (
        "camera  rig     in frame  in frame  RMS error  max error  acceleration   jerk"
        "  angular acc.  cuts\n"
        "                       %         s          m          m         m/s^2  m/s^3"
        "       deg/s^2\n"
        "free    fly            -         -          -          -          0.00    0.0"
        "           0.0     0\n"
        "télé    follow     100.0      2.00      0.000      0.000          0.00    0.0"
        "           0.0     1\n"
        "\n"
        "camera  rig     shots  shortest whole shot  mean whole shot  longest shot  first shot"
        "  last shot\n"
        "                                         s                s             s           s"
        "          s\n"
        "free    fly         1                    -                -          2.00        2.00"
        "       2.00\n"
        "télé    follow      2                    -                -          2.00        2.00"
        "       0.00\n"
        "\ntélé cuts at 9.000 s\n"
    )


@pytest.mark.parametrize(
    ("option", "key", "harder"),
    [
        ("--min-in-frame", "inFramePercent", 0.01),
        ("--max-error", "errorRms", -0.01),
        ("--max-acceleration", "accelerationRms", -0.01),
        ("--max-jerk", "jerkRms", -0.01),
        ("--max-cuts", "cuts", -1),
    ],
)
def test_a_threshold_passes_at_the_measure_and_fails_past_it(teleport, option, key, harder):
    take = [teleport, *rig("follow", "look_at_target=false", "smoothing=0.5", "lens.fov=20")]
    camera = measures(*take)
    assert measures(*take, option, camera[key]) == camera
    missed = run("report", *take, "--json", option, camera[key] + harder)
    assert missed.returncode == 1
    assert re.search(rf"camera 'camera': .* {camera[key]:g} .*{option} ", missed.stderr)
    assert json.loads(missed.stdout)["cameras"] == [camera]


def test_every_miss_is_named_and_the_file_is_still_written(line, tmp_path):
    cameras = "".join(
        f"[cameras.{name}]\nrig='follow'\ntarget='car'\nsmoothing={smoothing}\n"
        for name, smoothing in [("rigid", 0), ("slow", 0.5), ("slower", 1)]
    )
    scene = scene_of(tmp_path, cameras + "[cameras.free]\nrig='fly'\n")
    out = tmp_path / "report.JSON"
    result = run("report", line, *scene, "--max-error", 1, "--max-cuts", 0, "--out", out)
    assert (result.returncode, result.stdout) == (1, "")
    assert re.findall(r"camera '(\w+)': RMS error", result.stderr) == ["slow", "slower"]
    assert result.stderr.endswith("camrig: 1 threshold was missed\n")
    assert len(json.loads(out.read_text())["cameras"]) == 4


def test_a_threshold_that_checks_nothing_fails():
    result = run("report", *rig("turntable"), "--duration", 1, "--min-in-frame", 90)
    assert result.returncode == 1
    assert "--min-in-frame applies to none of these cameras" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--out", "report.pdf"], "must be .txt, .json or .html"),
        (["--json", "--out", "report.html"], "must end in .json"),
        (["--min-in-frame", "101"], "from 0 to 100"),
        (["--max-error", "nan"], "from 0 up"),
        (["--max-jerk=-1"], "from 0 up"),
        (["--out", "line.csv"], "is also an input"),
    ],
)
def test_wrong_usage_names_its_cause(line, arguments, cause):
    result = run("report", line, *rig("follow"), *arguments, cwd=line.parent)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_failed_report_leaves_the_old_file(line, tmp_path):
    out = tmp_path / "report.txt"
    out.write_text("old")
    result = run("report", line, *rig("follow", "target=bus"), "--out", out)
    assert (result.returncode, out.read_text()) == (1, "old")
    assert "no target 'bus'" in result.stderr
    assert sorted(tmp_path.iterdir()) == [line, out]


def test_names_stay_text_and_the_page_loads_nothing(line, tmp_path):
    name = '<script>alert("&amp;\\")</script>'
    track = line.rename(tmp_path / "<img src=x>.csv")
    take = [track, *scene_of(tmp_path, f"[cameras.'{name}']\nrig='follow'\ntarget='car'\n")]
    assert measures(*take)["name"] == name
    page = Page(tmp_path, *take)
    assert page.texts.count(name) == 2
    assert "Camera report: <img src=x>.csv" in page.texts
    assert not {"script", "img", "link"} & {tag for tag, _ in page.elements}
    assert not re.search(r"//|url\(|@import|href=\"[^#]", page.source)


def test_a_cut_is_marked_on_every_plot_and_breaks_its_lines(teleport, tmp_path):
    page = Page(tmp_path, teleport, *rig("follow"))
    assert [path["d"].count("M") for path in page.all("path", "camera")] == [2] * 4
    assert len(page.all("circle", "cut")) == 1
    axis = page.all("line", "grid")[0]
    halfway = (float(axis["x1"]) + float(axis["x2"])) / 2
    assert [float(mark["x1"]) for mark in page.all("line", "cut")] == [halfway] * 3


def test_a_long_take_makes_a_small_page_that_keeps_a_brief_peak(tmp_path):
    def wander(t):
        return (t + 0.25 * min(max((t - 777) * 10, 0), 1), 0, 0)

    track = write_track(tmp_path / "long.csv", 1200, rate=10, car=wander)
    take = [track, *rig("follow", "smoothing=0.1")]
    poses = read_poses(run("bake", *take, "--out", "-").stdout)
    peak = max(b["x"] - a["x"] for a, b in pairwise(poses)) / TICK
    page = Page(tmp_path, *take)
    assert len(page.source) < 250_000

    plot = re.search(r'aria-label="Speed.*?</svg>', page.source)[0]
    top = float(re.findall(r'class="value".*?>(.*?)<', plot)[-1])
    bottom_y, *_, top_y = map(float, re.findall(r'class="grid".*?y1="(.*?)"', plot))
    highest = min(map(float, re.findall(r",([\d.]+) ", plot)))
    assert peak > 2
    assert top * (bottom_y - highest) / (bottom_y - top_y) == pytest.approx(peak, abs=0.01)
