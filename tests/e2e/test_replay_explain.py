"""`camrig replay info` and `dump`. tests/replay/explain_test.cpp plants more causes."""

import json
import math
import subprocess
from datetime import datetime, timedelta

import numpy as np
import pytest

from processes import PATIENCE, PROGRAM, output, run
from tables import read_poses, write_track

RATE = 20
SCENE = f"""
[room]
tick_rate = {RATE}
[obstacles.shed]
shape = "box"
position = [14, 0, 6]
size = [10, 30, 1]
[cameras.tv]
rig = "follow"
target = "hare"
offset = [0, 2, 10]
aim.x = 0.2
lens.subject_size = 0.3
shake.amplitude = 0.5
[cameras.far]
rig = "follow"
target = "fox"
[cameras.near]
rig = "follow"
target = "hare"
offset = [0, 2, -6]
[cameras.show]
rig = "director"
foresight = 2
sources = ["near", {{ camera = "far", weight = 0.5 }}]
"""


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    """The hare runs behind a shed. Far away the fox jumps at 2 s, and scores at 8 s."""
    folder = tmp_path_factory.mktemp("take")
    track = write_track(
        folder / "track.csv",
        11,
        rate=RATE,
        hare=lambda t: (3 * t, 0, math.sin(t)),
        fox=lambda t: (500 + 2 * t + 90 * (t >= 2), 0, 0),
    )
    (folder / "scene.toml").write_text(SCENE)
    (folder / "events.csv").write_text("time,kind,subject,priority\n8,goal,fox,5\n")
    return [track, "--scene", folder / "scene.toml", "--events", folder / "events.csv"]


@pytest.fixture(scope="module")
def log(take):
    path = take[0].with_suffix(".mcap")
    output("bake", *take, "-o", path)
    return path


@pytest.fixture(scope="module")
def explained(log):
    return dump(log, "--explain")


def dump(*arguments, **options):
    return [
        json.loads(line) for line in output("replay", "dump", *arguments, **options).splitlines()
    ]


def info(*arguments):
    return json.loads(output("replay", "info", *arguments, "--json"))


def product(left, right):
    """Of two quaternions, each as x, y, z, w."""
    (*u, a), (*v, b) = left, right
    return np.array([*(a * np.array(v) + b * np.array(u) + np.cross(u, v)), a * b - np.dot(u, v)])


def amid_chunks(data):
    """The offset of a byte in the middle chunk. A record is an opcode, a length and a body."""
    chunks, at = [], 8
    while at < len(data) - 8:
        length = int.from_bytes(data[at + 1 : at + 9], "little")
        if data[at] == 6:
            chunks.append(at + length // 2)
        at += 9 + length
    return chunks[len(chunks) // 2]


def poses_of(lines, camera):
    return [pose for line in lines for pose in line["poses"] if pose["camera"] == camera]


def test_info_lists_the_span_cameras_targets_cuts_and_faults(log):
    summary = info(log)
    assert summary["ticks"] == round((summary["to"] - summary["from"]) * RATE) + 1
    assert {camera["name"]: camera["rigs"] for camera in summary["cameras"]} == {
        "far": ["follow"],
        "near": ["follow"],
        "show": ["director"],
        "tv": ["follow"],
    }
    assert [(t["name"], t["samples"], t["teleports"]) for t in summary["targets"]] == [
        ("fox", 11 * RATE + 1, 1),
        ("hare", 11 * RATE + 1, 0),
    ]
    (jump,) = (fault for fault in summary["faults"]["listed"] if fault["kind"] == "teleport")
    assert (jump["name"], jump["time"]) == ("fox", pytest.approx(2))
    assert [(e["kind"], e["subject"]) for e in summary["events"]["listed"]] == [("goal", "fox")]

    text = output("replay", "info", log)
    for kind, words in (("faults", "text"), ("cuts", "why"), ("jerks", "why")):
        assert summary[kind]["listed"]
        assert all(remark[words] in text for remark in summary[kind]["listed"])


def test_info_keeps_to_a_stretch_a_camera_and_a_limit(log):
    summary = info(log, "--from", 3, "--to", 6, "--camera", "tv", "--rows", 1)
    assert (summary["from"], summary["to"], summary["ticks"]) == (3, 6, 3 * RATE + 1)
    assert [camera["name"] for camera in summary["cameras"]] == ["tv"]
    assert [target["samples"] for target in summary["targets"]] == [3 * RATE + 1] * 2
    assert summary["faults"]["count"] == 0
    (jerk,) = summary["jerks"]["listed"]
    assert summary["jerks"]["count"] > 1
    assert jerk["size"] == summary["cameras"][0]["jerk"]
    assert jerk["camera"] == "tv" and "obstacle 'shed'" in jerk["why"]


def test_dumped_poses_are_the_bakes_and_explaining_changes_none(take, log, explained):
    plain = dump(log)
    assert [line["tick"] for line in plain] == list(range(plain[0]["tick"], plain[-1]["tick"] + 1))
    for camera in ("tv", "show"):
        stripped = [{**pose, "explain": None} for pose in poses_of(explained, camera)]
        assert stripped == [{**pose, "explain": None} for pose in poses_of(plain, camera)]
    baked = read_poses(output("bake", *take, "--camera", "tv", "-o", "-"))
    dumped = [pose["position"] for pose in poses_of(plain, "tv")]
    assert np.allclose(
        dumped[: len(baked)], [[row[axis] for axis in "xyz"] for row in baked], atol=1e-6
    )


@pytest.mark.parametrize("frame", ["gltf", "unreal"])
def test_a_poses_parts_add_up_to_it(log, frame):
    contributors = set()
    for line in dump(log, "--explain", "--from", 3, "--to", 6, "--frame", frame):
        for pose in line["poses"]:
            parts = pose["explain"]["parts"]
            contributors |= {part["by"] for part in parts}
            turn = np.array([0, 0, 0, 1])
            for part in parts:
                turn = product(part["orientation"], turn)
            assert abs(turn @ pose["orientation"]) == pytest.approx(1, abs=1e-12)
            assert np.allclose(np.sum([part["position"] for part in parts], 0), pose["position"])
            assert sum(part["fov"] for part in parts) == pytest.approx(pose["fov"])
    assert contributors >= {"feed", "rig", "avoid", "lens", "aim", "shake"}
    assert "unexplained" not in contributors


def test_a_plain_camera_is_its_subject_plus_its_offset_less_its_lag(explained):
    (pose,) = poses_of([line for line in explained if line["time"] == 7], "far")
    feed, rig = pose["explain"]["parts"]
    assert (feed["by"], rig["by"]) == ("feed", "rig")
    assert feed["position"] == pytest.approx([590 + 2 * pose["time"], 0, 0])
    # By default it is at [0, 5, 10], and trails by 0.3 s.
    assert rig["position"] == pytest.approx([-2 * 0.3, 5, 10])


def test_a_directors_cut_names_its_event_and_the_scores_behind_it(explained):
    (why,) = (
        pose["explain"]
        for pose in poses_of(explained, "show")
        if "goal" in pose["explain"].get("cut", {}).get("why", "")
    )
    assert (why["cut"]["cause"], why["filmedBy"]) == ("director", "far")
    decision = why["decision"]
    assert (decision["onAir"]["source"], decision["rivals"][0]["source"]) == ("near", "far")
    assert decision["rivals"][0]["score"] > decision["onAir"]["score"]
    assert [(event["kind"], event["served"]) for event in decision["events"]] == [("goal", True)]


def test_a_stretch_is_explained_as_it_is_in_the_whole(log, explained):
    assert dump(log, "--explain", "--from", 10.5, "--to", 11) == [
        line for line in explained if 10.5 <= line["time"] <= 11
    ]


def test_dump_keeps_to_what_is_named(log):
    lines = dump(log, "--target", "fox", "--from", 1, "--to", 1.5, "--frame", "unreal")
    assert all(line["poses"] == [] for line in lines)
    assert {target["name"] for line in lines for target in line["targets"]} == {"fox"}
    sent = [c["targets"]["updates"] for line in lines for c in line["commands"]]
    assert {update["name"] for updates in sent for update in updates} == {"fox"}
    assert lines[0]["targets"][0]["position"] == pytest.approx([0, 50200, 0], abs=11)

    lines = dump("--camera", "far", "--camera", "tv", log, "--to", 0.5)
    assert {pose["camera"] for line in lines for pose in line["poses"]} == {"far", "tv"}
    assert all(line["targets"] == [] for line in lines)
    changed = {c["setCamera"]["name"] for c in lines[0]["commands"] if "setCamera" in c}
    assert changed == {"far", "tv"}


def test_dump_writes_commands_with_zero_values_and_parameters_in_order(log):
    commands = dump(log, "--to", 0.5)[0]["commands"]
    assert all(command["client"] == 0 for command in commands)
    cameras = {c["setCamera"]["name"]: c["setCamera"] for c in commands if "setCamera" in c}
    in_order = ["aim.x", "lens.subject_size", "offset", "shake.amplitude", "target"]
    assert [name for name in cameras["tv"]["params"] if name in in_order] == in_order
    assert list(cameras["show"]["params"]["sources"][1]) == ["camera", "weight"]


@pytest.mark.parametrize(
    ("options", "first", "last"),
    [
        (("--from", "1.5", "--to", "2"), 1.5, 2),
        (("--from", "0m7s", "--to", "0H0M7.26S"), 7, 7.25),
        (("--from", "6", "--to", "6"), 6, 6),
    ],
)
def test_from_and_to_are_both_included(log, options, first, last):
    ticks = [line["tick"] for line in dump(log, *options)]
    assert ticks == list(range(round(first * RATE), round(last * RATE) + 1))


def test_a_stretch_may_overhang_the_log(log, explained):
    assert dump(log, "--from", 12, "--to", "1h")[-1]["tick"] == explained[-1]["tick"]


@pytest.mark.parametrize("command", ["info", "dump"])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--from", "soon"), "--from 'soon' is not a time"),
        (("--from", "5", "--to", "4"), "--to '4' is before --from '5'"),
        (("--from", "99"), "--from '99' is outside the log"),
        (("--to", "00:00:05Z"), "which a baked log lacks"),
        (("--camera", "shwo", "--to", "1"), "did you mean 'show'?"),
    ],
)
def test_bad_options_name_the_cause_and_print_nothing(log, command, options, message):
    result = run("replay", command, log, *options)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


def test_a_live_log_is_found_by_the_local_time_of_day(serve, connect, tmp_path):
    server = serve("--record", tmp_path)
    client = connect(server).hello()
    client.place("hero", [0, 0, 0])
    client.set_camera("tv", "follow", target="hero")
    output("watch", "tv", "--count", 30, "--server", server.address)
    server.stop()
    (log,) = tmp_path.glob("*.mcap")
    india = {"env": {"TZ": "IST-5:30"}}
    line = dump(log, **india)[-10]
    clock = datetime.fromisoformat(line["clock"])
    assert clock.utcoffset() == timedelta(hours=5.5)
    assert abs(datetime.now().astimezone() - clock) < timedelta(minutes=5)
    typed = clock.strftime("%H:%M:%S.%f")
    assert dump(log, "--from", typed, "--to", typed, **india) == [line]


def test_a_cut_log_is_read_up_to_the_cut_even_from_a_pipe(log):
    half = log.read_bytes()[: amid_chunks(log.read_bytes())]
    command = [PROGRAM, "replay", "info", "-", "--json"]
    piped = subprocess.run(command, input=half, capture_output=True, timeout=PATIENCE, check=True)
    summary = json.loads(piped.stdout)
    assert 0 < summary["to"] < 11
    assert "cut_short" in [fault["kind"] for fault in summary["faults"]["listed"]]


def test_a_damaged_log_is_described_up_to_the_damage_and_fails(log, tmp_path):
    damaged = bytearray(log.read_bytes())
    damaged[amid_chunks(damaged)] ^= 1
    broken = tmp_path / "broken.mcap"
    broken.write_bytes(damaged)
    described, dumped = run("replay", "info", broken, "--json"), run("replay", "dump", broken)
    for result in (described, dumped):
        assert result.returncode == 1
        assert "damaged" in result.stderr
    summary = json.loads(described.stdout)
    assert summary["ticks"] == len(dumped.stdout.splitlines()) > 0
    assert "damage" in [fault["kind"] for fault in summary["faults"]["listed"]]

    output("replay", "recover", broken)
    faults = info(tmp_path / "broken-recovered.mcap")["faults"]["listed"]
    assert "gap" in [fault["kind"] for fault in faults]
