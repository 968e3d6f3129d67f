"""`serve --resume`, across real restarts. tests/playback/resume_test.cpp has the rarer faults."""

import itertools
import signal
import time
import tomllib

import pytest
from pytest import approx

import camrig
from http_client import HttpClient
from processes import PATIENCE, REPOSITORY, Server, run


@pytest.fixture
def resume(cleanup, tmp_path):
    """resume(ARGUMENT...) starts a server on one folder. The test ends it, in any way."""

    def start(*arguments, port=0):
        server = Server("serve", *arguments, "--record", tmp_path / "logs", "--resume", port=port)
        cleanup.callback(server.kill)
        return server

    return start


def logs_in(tmp_path):
    return sorted((tmp_path / "logs").iterdir(), key=lambda log: log.stat().st_mtime_ns)


def wait_until_logged(tmp_path):
    """Until all that has been accepted is on disk, which the second chunk from now makes sure."""
    deadline = time.monotonic() + PATIENCE
    for _ in range(2):
        sizes = {log: log.stat().st_size for log in logs_in(tmp_path)}
        while not sizes or any(log.stat().st_size == size for log, size in sizes.items()):
            assert time.monotonic() < deadline
            sizes = sizes or {log: log.stat().st_size for log in logs_in(tmp_path)}
            time.sleep(0.02)


def setup_of(client):
    room = client.describe(skip_catalogue=True)
    cameras = [(camera.name, camera.rig, camera.params) for camera in room.cameras]
    return cameras, [target.name for target in room.targets], room.level, list(room.obstacles)


def test_a_client_comes_back_to_the_same_cameras_after_sigkill(resume, connect, tmp_path):
    server = resume()
    with camrig.connect("127.0.0.1", server.port, room="final", udp=True, timeout=PATIENCE) as fan:
        fan.set_level([(-9, 0, -20), (9, 0, -20), (0, 9, -20)], [(0, 1, 2)])
        fan.set_obstacle(camrig.Obstacle(name="van", shape="BOX", size=(2, 2, 5)))
        fan.set_target("hero", "path", position=(30, 0, 0), destination=(900, 0, 0), speed=2)
        fan.set_camera("tv", "follow", target="hero", offset=(0, 5, 10), smoothing=0)
        fan.set_camera("wide", "chase", target="hero", distance=20)
        fan.subscribe("tv")
        before = setup_of(fan)
        seen = [next(fan.frames(PATIENCE))]
        wait_until_logged(tmp_path)
        now = fan.describe(skip_catalogue=True).tick
        while seen[-1].tick <= now:
            seen.append(next(fan.frames(PATIENCE)))
        server.send_signal(signal.SIGKILL)
        assert server.wait() == -signal.SIGKILL
        while fan.state is camrig.State.CONNECTED:
            seen += fan.poll(0.05)

        server = resume(port=server.port)
        again = list(itertools.islice(fan.frames(PATIENCE), 10))
        assert connect(server, HttpClient).fetch("/readyz").status == 200
        assert setup_of(fan) == before

    assert again[0].tick > seen[-1].tick
    last, first = seen[-1].poses[0], again[0].poses[0]
    assert first.cut > last.cut
    assert last.position[0] > 31
    assert list(first.position) == approx(list(last.position), abs=3)
    server.stop()
    for log in logs_in(tmp_path):
        verified = run("replay", "verify", log)
        assert verified.returncode == 0, verified.stderr
        assert "could not be checked" not in verified.stdout


def test_a_clean_stop_keeps_the_last_change_over_the_scene_and_past_broken_files(
    resume, connect, tmp_path
):
    scene = REPOSITORY / "client_examples" / "scenes" / "turntable.toml"
    server = resume(scene)
    client = connect(server).hello()
    (name,) = (camera["name"] for camera in client.describe()["cameras"])
    client.ok(subscribe={"all": True})
    tick = client.ticks(3)[-1]
    client.set_camera(name, distance=17)
    server.stop()
    (log,) = logs_in(tmp_path)
    log.write_bytes(log.read_bytes()[:-40] + bytes(4096))  # As after a power cut.
    (log.parent / "main-20990101T000000Z.mcap").touch()
    (log.parent / "main-20990101T000001Z.mcap").write_text("not a log")

    server = resume(scene)
    room = connect(server).hello().describe()
    assert room["cameras"][0]["params"]["distance"] == 17
    assert int(room["tick"]) >= tick
    assert server.stderr.text.count("cannot resume from 'main-2099") == 2
    assert "not what its scene" in server.stderr.text


def test_a_log_that_an_earlier_build_wrote_is_resumed(resume, connect, tmp_path):
    old = REPOSITORY / "tests" / "fixtures" / "format-1"
    cameras = sorted(tomllib.loads((old / "yard.toml").read_text())["cameras"])
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs" / "a-20260101T000000Z.mcap").write_bytes((old / "second.mcap").read_bytes())
    server = resume()
    room = server.stderr.wait_for(r"resuming room '(.*?)' from")[1]
    client = connect(server).hello(room=room)
    client.ok(subscribe={"all": True})
    client.frame(lambda frame: [pose["camera"] for pose in frame["poses"]] == cameras)
    assert int(client.describe()["level"]) != 0
    assert "another build" in server.stderr.text
    server.stop()
    assert run("replay", "verify", *logs_in(tmp_path)[1:]).returncode == 0


def test_a_room_with_no_scene_comes_back_within_a_low_limit_on_history(resume, connect, tmp_path):
    scene = tmp_path / "final.toml"
    scene.write_text('[room]\nname = "final"\nhistory = 5\n')
    for _ in range(2):
        server = resume(scene, "--limit", "history=10")
        clients = [connect(server).hello(room=room).film("tv") for room in ("main", "annex")]
        assert [client.describe()["history"] for client in clients] == [10, 10]
        assert all(client.frame() for client in clients)
        server.stop()


def test_a_folder_that_another_server_is_writing_is_refused(resume, tmp_path):
    resume().stderr.wait_for("recording room")
    second = run("serve", "--port", 0, "--record", tmp_path / "logs", "--resume")
    assert second.returncode == 1
    assert "another server is still writing" in second.stderr


def test_resume_needs_a_recording_that_is_always_on(tmp_path):
    for flags in ([], ["--record", tmp_path, "--record-on-request"]):
        refused = run("serve", "--port", 0, "--resume", *flags)
        assert refused.returncode == 2
        assert "--record" in refused.stderr
