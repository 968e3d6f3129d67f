"""`camrig replay play`, through real sockets. tests/playback has the tick-by-tick rules."""

import os
import signal
from itertools import pairwise

import pytest

from binary_client import BinaryClient, UdpPeer
from http_client import TextWebSocket
from processes import Server, run
from tables import read_poses, write_track

RATE = 30
SECONDS = 20
SCENE = f"""
[room]
tick_rate = {RATE}
[cameras.side]
rig = "follow"
target = "hero"
offset = [0, 5, 10]
smoothing = 0
delay = 0
[cameras.tv]
rig = "chase"
target = "hero"
delay = 0
"""


def hero_at(time):
    """Along +X at 2 m/s, with a teleport at 12 s."""
    return (2 * time + (500 if time >= 12 else 0), 0, 0)


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    """A folder with a log, and the same bake as a table."""
    folder = tmp_path_factory.mktemp("take")
    track = write_track(folder / "track.csv", SECONDS, rate=RATE, hero=hero_at)
    (folder / "scene.toml").write_text(SCENE)
    (folder / "events.csv").write_text("time,kind,subject\n3,goal,hero\n15.5,foul,hero\n")
    (folder / "level.obj").write_text("v -50 -9 -50\nv 50 -9 -50\nv 0 -9 50\nf 1 2 3\n")
    sources = [f"--{path.stem}={path}" for path in folder.iterdir() if path != track]
    for out in ("take.mcap", "poses.csv"):
        baked = run("bake", track, *sources, "--out", folder / out)
        assert baked.returncode == 0, baked.stderr
    return folder


@pytest.fixture
def play(cleanup, take):
    def start(*options, log=take / "take.mcap"):
        server = Server("replay", "play", log, *options)
        cleanup.callback(server.stop)
        return server

    return start


@pytest.fixture
def viewer(play, connect):
    """A client of a log that is paused at its start."""
    return connect(play("--paused")).hello()


def middle_chunk(log):
    """An offset inside the middle one of an MCAP file's chunks."""
    chunks, offset = [], 8
    while offset < len(log) - 8:
        length = int.from_bytes(log[offset + 1 : offset + 9], "little")
        chunks += [offset + 9 + length // 2] if log[offset] == 6 else []
        offset += 9 + length
    return chunks[len(chunks) // 2]


def playback(client, **change):
    return client.ask(setPlayback=change)["playback"]


def pose_at(client, time):
    return client.pose(lambda pose: pose["time"] == pytest.approx(time, abs=1e-9))


def test_a_client_that_knows_nothing_of_logs_gets_the_recorded_poses(play, connect, take):
    client = connect(play("--loop")).hello()
    assert client.welcome["tickRate"] == RATE
    client.ok(subscribe={"cameras": ["tv"]})
    rows = read_poses((take / "poses.csv").read_text())
    baked = {round(row["time"] * RATE): row for row in rows if row["camera"] == "tv"}
    poses = [client.pose() for _ in range(10)]
    assert all(a["time"] < b["time"] for a, b in pairwise(poses))
    for pose in poses:
        row = baked[round(pose["time"] * RATE)]
        assert pose["position"] == pytest.approx([row[axis] for axis in "xyz"], abs=1e-5)
        assert pose["rate"] == 1


def test_the_description_marks_the_log_s_cameras(play, connect):
    client = connect(play("--paused", "--speed", 0.5)).hello()
    client.set_camera("mine", "orbit", target="hero")
    room = client.describe()
    assert [(c["name"], c["rig"], c["recorded"]) for c in room["cameras"]] == [
        ("mine", "orbit", False),
        ("side", "follow", True),
        ("tv", "chase", True),
    ]
    assert room["playback"] == {
        **{"time": 0, "paused": True, "speed": 0.5, "loop": False},
        **{"start": 0, "end": SECONDS},
    }
    assert client.ask(getLevel={})["levelPart"]["mesh"]["triangles"] == [0, 1, 2]


def test_every_transport_sees_one_client_s_seek_in_its_own_frame(play, connect, cleanup):
    server = play("--paused")
    web = connect(server, TextWebSocket).hello(frame="unreal")
    web.ok(subscribe={"cameras": ["side"], "targets": True})
    binary = connect(server, BinaryClient).hello()
    udp = UdpPeer(binary).attach()
    cleanup.callback(udp.close)
    playback(connect(server).hello(), time=8)

    pose = pose_at(web, 8)
    assert pose["position"] == pytest.approx([-1000, 1600, 500])
    assert pose["targets"][0]["position"] == pytest.approx([0, 1600, 0])
    binary.ok(subscribe={"cameras": ["side"], "udp": True})
    assert udp.receive()["frame"]["poses"][0]["position"] == pytest.approx([16, 5, 10])


def test_a_seek_is_a_cut_and_frames_keep_coming_while_paused(viewer):
    viewer.ok(subscribe={"cameras": ["side"]})
    cuts = []
    for asked, reached in [(17, 17), (2.01, 2), (1e9, SECONDS), (-5, 0)]:
        assert playback(viewer, time=asked)["time"] == reached
        pose = pose_at(viewer, reached)
        assert pose["position"] == pytest.approx([hero_at(reached)[0], 5, 10])
        cuts.append(pose["cut"])
    assert cuts == sorted(set(cuts))
    first, second = viewer.frame(), viewer.frame()
    assert int(first["tick"]) < int(second["tick"])
    assert first["poses"] == second["poses"]
    assert (second["poses"][0]["rate"], second["poses"][0]["velocity"]) == (0, [0, 0, 0])


def test_it_pauses_at_the_end_and_plays_again_from_the_start(viewer):
    viewer.ok(subscribe={"cameras": ["side"]})
    playback(viewer, speed=64, paused=False)
    pose_at(viewer, SECONDS)
    assert playback(viewer)["paused"]
    assert playback(viewer, paused=False)["time"] == 0


def test_a_scrubbing_hand_is_answered_in_order_and_ends_where_it_let_go(viewer):
    viewer.ok(subscribe={"cameras": ["side"]})
    before = viewer.pose()["cut"]
    times = [(7 * index) % 11 for index in range(300)] + [19]
    viewer.send_bytes(b"".join(viewer.encode({"setPlayback": {"time": time}}) for time in times))
    assert [viewer.reply()["playback"]["time"] for _ in times] == times
    assert pose_at(viewer, 19)["cut"] - before < len(times) / 2


def test_a_guest_is_steered_while_paused_and_survives_seeks(viewer):
    playback(viewer, time=5)
    viewer.set_camera(
        "mine", "orbit", target="hero", delay=0, smoothing=0, distance=10, elevation=0
    )
    viewer.ok(subscribe={"cameras": ["mine"]})
    start = pose_at(viewer, 5)
    viewer.send({"input": {"camera": "mine", "sequence": 1, "look": [180, 0]}})

    def offset(pose):
        return [pose["position"][0] - hero_at(pose["time"])[0], pose["position"][2]]

    opposite = pytest.approx([-number for number in offset(start)], abs=0.01)
    turned = viewer.pose(lambda pose: offset(pose) == opposite)
    assert (turned["time"], turned["rate"], turned["cut"]) == (5, 0, start["cut"])
    playback(viewer, time=1)
    after = pose_at(viewer, 1)
    assert offset(after) == opposite
    assert after["cut"] > turned["cut"]


def test_a_guest_replays_while_the_log_is_paused(viewer):
    viewer.set_camera("mine", "follow", target="hero", delay=0, smoothing=0, offset=[0, 1, 1])
    viewer.ok(subscribe={"cameras": ["mine"], "targets": True})
    assert viewer.describe()["history"] == 60
    playback(viewer, time=19)
    viewer.ok(setPlayhead={"camera": "mine", "time": 3, "speed": 0})
    frozen = pose_at(viewer, 3)
    assert frozen["replay"]
    assert [frozen["position"][0], frozen["targets"][0]["position"][0]] == pytest.approx([6, 6])
    viewer.ok(setPlayhead={"camera": "mine", "speed": 64})
    assert viewer.pose(lambda pose: not pose["replay"])["time"] == 19


@pytest.mark.parametrize(
    ("requests", "words"),
    [
        (
            [
                {"setCamera": {"name": "tv", "params": {"distance": 3}}},
                {"removeCamera": {"name": "tv"}},
                {"setPlayhead": {"camera": "tv", "back": 1}},
                {"input": {"camera": "tv", "sequence": 1}},
                {"setCamera": {"name": "eyes", "rig": "head", "params": {"watch": "tv"}}},
            ],
            "is the log's own",
        ),
        (
            [
                {"targets": {"updates": [{"name": "hero", "position": [0, 0, 0]}]}},
                {"setTarget": {"name": "walker", "mover": "steer"}},
                {"removeTarget": {"name": "hero"}},
                {"input": {"target": "hero", "sequence": 1}},
                {"event": {"kind": "goal"}},
                {"setLevel": {"more": True}},
                {"setLevel": {}},
                {"removeObstacle": {"name": "post"}},
                {"record": {"action": "START"}},
            ],
            "this room plays a log",
        ),
    ],
    ids=["cameras", "world"],
)
def test_what_was_recorded_cannot_be_changed(viewer, requests, words):
    viewer.ok(subscribe={"all": True})
    viewer.frame()
    before = viewer.describe()
    for request in requests:
        error = viewer.refused(**request)
        assert (error["code"], words in error["message"]) == ("FAILED_PRECONDITION", True), error
    viewer.catch_up()
    assert viewer.describe() | {"tick": 0} == before | {"tick": 0}


def test_a_refused_request_changes_nothing(viewer):
    before = playback(viewer)
    for field, change in [
        ("speed", {"time": 5, "speed": 0}),
        ("speed", {"loop": True, "speed": 65}),
        ("speed", {"speed": "NaN"}),
        ("time", {"paused": False, "time": "Infinity"}),
        ("paused", {"paused": False, "step": 1}),
    ]:
        assert viewer.refused(setPlayback=change)["field"] == field
    assert playback(viewer) == before
    assert "did you mean 'side'" in viewer.refused(getTimeline={"camera": "sied"})["message"]


def test_the_timeline_has_all_of_the_log(viewer):
    timeline = viewer.ask(getTimeline={"camera": "side"})["timeline"]
    assert (timeline["start"], timeline["end"], timeline["gaps"]) == (0, SECONDS, [])
    assert timeline["cuts"] == [{"time": 12}]
    assert [(e["time"], e["kind"]) for e in timeline["events"]] == [(3, "goal"), (15.5, "foul")]
    later = viewer.ask(getTimeline={"from": 15.5})["timeline"]
    assert ([e["kind"] for e in later["events"]], later["cuts"]) == (["foul"], [])


def test_a_live_room_has_a_timeline_and_no_playback(client):
    client.film("tv")
    client.pose()
    client.ok(event={"kind": "goal", "position": [1, 2, 3]})
    client.ok(setCamera={"name": "tv", "cut": True, "params": {"offset": [0, 9, 9]}})
    cut = client.pose(lambda pose: pose["position"][1] > 8)
    timeline = client.ask(getTimeline={"camera": "tv"})["timeline"]
    assert timeline["cuts"] == [{"time": cut["time"]}]
    assert [(e["kind"], e["position"]) for e in timeline["events"]] == [("goal", [1, 2, 3])]
    assert "is live" in client.refused(setPlayback={"paused": True})["message"]
    assert "playback" not in client.describe()


def test_a_stretch_loops_with_a_cut(play, connect):
    client = connect(play("--from", 15, "--to", 15.2, "--loop")).hello()
    client.ok(subscribe={"cameras": ["side"]})
    end = pose_at(client, 15.2)
    assert pose_at(client, 15)["cut"] > end["cut"]
    assert client.ask(getTimeline={})["timeline"]["events"] == []


def test_a_log_that_is_cut_short_plays_up_to_the_cut(play, connect, take, tmp_path):
    whole = (take / "take.mcap").read_bytes()
    (tmp_path / "cut.mcap").write_bytes(whole[: middle_chunk(whole)])
    server = play("--paused", log=tmp_path / "cut.mcap")
    client = connect(server).hello()
    end = playback(client, time=SECONDS)["time"]
    assert 0 < end < SECONDS
    assert f"cut short, or is still being written; it plays up to {end:.2f} s" in server.stderr.text
    client.ok(subscribe={"cameras": ["side"]})
    assert pose_at(client, end)["position"][0] == pytest.approx(hero_at(end)[0])


def test_a_damaged_log_plays_what_is_intact(play, connect, take, tmp_path):
    damaged = bytearray((take / "take.mcap").read_bytes())
    damaged[middle_chunk(damaged)] ^= 1
    (tmp_path / "bad.mcap").write_bytes(damaged)
    server = play("--paused", log=tmp_path / "bad.mcap")
    assert "playing what could be recovered" in server.stderr.text
    assert "the log has a gap" in server.stderr.text
    client = connect(server).hello()
    (gap,) = client.ask(getTimeline={})["timeline"]["gaps"]
    assert playback(client, time=(gap["start"] + gap["end"]) / 2)["time"] == gap["end"]
    client.ok(subscribe={"cameras": ["side"]})
    assert pose_at(client, gap["end"])["position"][0] == pytest.approx(hero_at(gap["end"])[0])
    assert (tmp_path / "bad.mcap").read_bytes() == damaged


def test_a_log_that_is_overwritten_while_it_plays_pauses(play, connect, take, tmp_path):
    log = tmp_path / "log.mcap"
    log.write_bytes((take / "take.mcap").read_bytes())
    server = play("--paused", log=log)
    client = connect(server).hello()
    client.ok(subscribe={"cameras": ["side"]})
    client.pose()
    log.write_bytes(b"")
    playback(client, time=18, paused=False)
    server.stderr.wait_for("playback is paused, since the log cannot be read at 18.00 s")
    assert client.pose(lambda pose: pose["status"] == "HOLDING")["time"] == 0
    log.write_bytes((take / "take.mcap").read_bytes())
    assert playback(client, time=18)["paused"]
    assert pose_at(client, 18)["status"] == "TRACKING"


def test_a_served_log_with_no_poses_is_run_again_under_either_name(serve, play, connect, tmp_path):
    live = serve("--record", tmp_path, "--record-without-poses")
    client = connect(live).hello(room="arena")
    client.ok(
        setTarget={"name": "hero", "mover": "path", "params": {"points": [[0, 0, 0], [9, 0, 0]]}}
    )
    client.set_camera("tv", "chase", target="hero")
    client.ok(subscribe={"cameras": ["tv"]})
    frame = [client.frame() for _ in range(15)][-1]
    live.stop(signal.SIGINT)

    server = play("--paused", log=next(tmp_path.glob("arena*.mcap")))
    assert "its cameras are run again" in server.stderr.text
    client = connect(server).hello(room="arena")
    assert client.describe()["rooms"] == ["main"]
    playback(client, time=int(frame["tick"]) / 60)
    client.ok(subscribe={"cameras": ["tv"]})
    (seen,) = frame["poses"]
    assert pose_at(client, seen["time"])["position"] == seen["position"]


def test_what_cannot_be_played_is_refused_by_its_cause(take, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for arguments, status, words in [
        ([tmp_path / "none.mcap"], 1, "No such file"),
        ([tmp_path], 1, "is a folder"),
        ([tmp_path / "pipe"], 1, "playing needs to seek"),
        ([take / "poses.csv"], 1, "not a replay log"),
        ([take / "take.mcap", "--from", 99], 1, "--from"),
        ([take / "take.mcap", "--speed", 0], 2, "must be above 0"),
    ]:
        result = run("replay", "play", *arguments, "--port", 0)
        assert (result.returncode, words in result.stderr) == (status, True), result.stderr
