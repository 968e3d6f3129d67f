"""The program as a process: starting, stalling, slow readers and stopping."""

import re
import signal
import time
from itertools import pairwise

import pytest
from pytest import approx

from binary_client import BinaryClient
from checks import assert_every_tick, assert_log_verifies
from processes import run

SCENE = """\
[room]
tick_rate = 50

[cameras.tv]
rig = "follow"
target = "hero"
lens.fov = 50

[targets.hero]
mover = "path"
points = [[0, 0, 0], [1000, 0, 0]]
speed = 4
"""


@pytest.fixture
def scene(tmp_path):
    path = tmp_path / "scene.toml"
    path.write_text(SCENE)
    return path


def test_a_scene_runs_with_no_feeder_on_the_loopback_address(serve, connect, scene):
    server = serve(scene)
    client = connect(server).hello()
    client.ok(subscribe={"all": True})

    pose = client.pose(lambda pose: pose["velocity"] == approx([4, 0, 0], abs=1))

    assert (server.host, client.welcome["tickRate"]) == ("127.0.0.1", 50)
    assert (pose["camera"], pose["fov"]) == ("tv", approx(50))


@pytest.mark.parametrize(
    ("good", "bad", "line", "words"),
    [
        ("lens.fov = 50", "lens.fov = = 50", 7, ""),
        ("lens.fov = 50", "lens.fov = nan", 7, "lens.fov"),
        ("lens.fov = 50", "lens.fob = 50", 7, "lens.fob"),
        ('"follow"', '"folow"', 5, "folow"),
    ],
)
def test_a_broken_scene_is_refused_by_file_and_line(scene, good, bad, line, words):
    scene.write_text(SCENE.replace(good, bad))

    served = run("serve", scene, "--port", 0)

    assert served.returncode == 1
    assert f"{scene}:{line}:" in served.stderr
    assert words in served.stderr
    assert "listening" not in served.stderr


def test_a_reader_that_stalls_skips_to_fresh_poses_and_holds_up_nobody(server, client, connect):
    client.film(*(f"camera {number}" for number in range(100)))
    client.ok(subscribe={})
    steady = connect(server).hello().film("tv")
    stalled = connect(server, BinaryClient, receive_buffer=4096).hello()
    stalled.ok(subscribe={"all": True})

    ticks = steady.ticks(90)
    stale = 0
    while stalled.ticks(1)[0] < ticks[-1]:
        stale += 1

    assert stale <= 10, "only what the sockets' buffers hold may be old"
    assert_every_tick(ticks, server)


def test_after_a_stall_the_server_skips_ticks_cuts_and_says_so(serve, connect, scene, tmp_path):
    server = serve(scene, "--record", tmp_path / "logs")
    client = connect(server).hello()
    client.ok(subscribe={"all": True})
    frames = [client.frame()]

    server.send_signal(signal.SIGSTOP)
    try:
        time.sleep(2)
    finally:
        server.send_signal(signal.SIGCONT)
    resumed = int(frames[0]["tick"]) + 2 * 50
    while int(frames[-1]["tick"]) < resumed + 10:
        frames.append(client.frame())

    before, after = max(pairwise(frames), key=lambda two: int(two[1]["tick"]) - int(two[0]["tick"]))
    assert int(after["tick"]) - int(before["tick"]) >= (2 - 0.25) * 50 - 2
    assert after["poses"][0]["cut"] > before["poses"][0]["cut"]
    assert frames[-1]["poses"][0]["time"] == approx(int(frames[-1]["tick"]) / 50 - 0.1)
    server.stderr.wait_for("warn.*stalled")
    server.stop()
    assert_log_verifies(tmp_path / "logs")


def test_a_stopping_server_says_nothing_to_a_browsers_spare_connection(serve, connect):
    server = serve()
    spare = connect(server)
    connect(server).hello()  # So the spare has been accepted.

    server.send_signal(signal.SIGTERM)

    assert spare.receive() is None


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])
def test_a_signal_tells_the_clients_and_completes_the_log(serve, connect, tmp_path, number):
    server = serve("--record", tmp_path)
    clients = [connect(server).hello().film("tv"), connect(server, BinaryClient).hello()]
    clients[0].frame()

    server.send_signal(number)

    for client in clients:
        error = client.reply()["error"]
        assert (error["code"], error["closing"]) == ("UNAVAILABLE", True)
        assert client.receive() is None
        client.close()
    assert server.wait() == 0
    assert server.stdout.text == ""
    assert_log_verifies(tmp_path)


def test_the_demo_needs_no_files_and_its_cameras_move(serve, connect):
    client = connect(serve(command="demo")).hello()
    client.ok(subscribe={"all": True})
    cameras = client.describe()["cameras"]

    first = client.frame(lambda frame: len(frame["poses"]) == len(cameras))["poses"]

    def most_have_moved(frame):
        pairs = zip(first, frame["poses"], strict=True)
        moved = [old for old, new in pairs if new["position"] != approx(old["position"], abs=0.1)]
        return len(moved) > len(cameras) / 2

    client.frame(most_have_moved)
    assert len({camera["rig"] for camera in cameras}) >= 3


def test_rigs_lists_the_catalogue_that_the_server_describes(client):
    catalogue = client.ask(describe={})["description"]

    listing = run("rigs").stdout

    assert {"follow", "chase", "orbit"} <= {rig["name"] for rig in catalogue["rigs"]}
    for kind in catalogue["rigs"] + catalogue["movers"]:
        assert re.search(rf"(?m)^\s*{kind['name']}\b", listing)
        details = run("rigs", kind["name"]).stdout
        assert [row["name"] for row in kind["parameters"] if row["name"] not in details] == []


def test_rigs_suggests_a_name_for_a_misspelt_one():
    listed = run("rigs", "chaise")

    assert listed.returncode != 0
    assert "'chase'" in listed.stderr


@pytest.mark.parametrize("command", ["", "serve", "demo", "rigs"])
def test_help_has_examples(command):
    helped = run(*command.split(), "--help")

    assert helped.returncode == 0
    assert re.search(rf"(?s)Examples?:.*camrig {command}", helped.stdout)


def test_the_version_is_the_one_that_clients_are_told(client):
    assert run("--version").stdout.split()[-1] == client.welcome["serverVersion"]


@pytest.mark.parametrize("arguments", ["sevre", "serve --port 65536", "serve --prot 1"])
def test_wrong_usage_exits_with_2(arguments):
    misused = run(*arguments.split())

    assert (misused.returncode, misused.stdout) == (2, "")
    assert misused.stderr
