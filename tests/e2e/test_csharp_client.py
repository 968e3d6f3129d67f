"""The C# client, on Mono. `ClientCases` holds what it shares with the GDScript client."""

import json
import math
import signal
import socket
import subprocess
import time
from collections import defaultdict, deque

import pytest
from pytest import approx

from client_access_cases import AccessCases
from client_scenarios import (
    check_all,
    check_batching,
    check_relay,
    corners_of,
    large_level,
    level_on,
)
from processes import PATIENCE, REPOSITORY
from replay_scenarios import check_clocks, check_instant_replay, check_playback, check_recording
from sampler_vectors import check_samples

CLIENT = REPOSITORY / "client_examples" / "csharp"
DRIVERS = sorted((REPOSITORY / "tests" / "csharp").glob("*.cs"))
RIGID = {"target": "hero", "smoothing": 0, "delay": 0}
LEVEL_ORBIT = {**RIGID, "distance": 8, "elevation": 0}


class Puppet:
    """A game loop in another process, which makes the calls sent to it and reports what follows."""

    def __init__(self, cleanup, start):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(PATIENCE)
            process = start(listener.getsockname()[1])
            cleanup.callback(process.wait)
            cleanup.callback(process.kill)
            self._link = cleanup.enter_context(listener.accept()[0])
        self._link.settimeout(PATIENCE)
        self._reports = cleanup.enter_context(self._link.makefile("rb"))
        self.heard = defaultdict(deque)

    def next(self, kind):
        """The next report of a kind: returned, done, error, state, stale or connected."""
        while not self.heard[kind]:
            reported, value = json.loads(self._reports.readline())
            self.heard[reported].append(value)
        return self.heard[kind].popleft()

    def call(self, method, **arguments):
        command = json.dumps({"call": method, **arguments}, ensure_ascii=False)
        self._link.sendall(command.encode() + b"\n")
        return self.next("returned")

    def ask(self, method, **arguments):
        self.call(method, **arguments)
        return self.next("done")

    def dial(self, port, host="127.0.0.1", room="main", frame="gltf", **options):
        self.call(
            "connect", host=host, port=port, options={"room": room, "frame": frame, **options}
        )

    def join(self, server, **options):
        self.dial(server.port, **options)
        assert self.next("state") == "connected"
        return self.next("connected")

    def place(self, position, name="hero", time=None, **fields):
        self.call(
            "send_targets", updates=[{"name": name, "position": position, **fields}], time=time
        )

    def film(self, rig, params, name="tv", targets=False):
        assert self.ask("set_camera", name=name, rig=rig, params=params) is None
        assert self.ask("subscribe", cameras=[name], targets=targets) is None

    def pose(self, where=lambda pose: True, name="tv"):
        deadline = time.monotonic() + PATIENCE
        while not ((pose := self.call("sample", name=name)) and where(pose)):
            assert time.monotonic() < deadline, f"the last pose was {pose}"
        return pose

    def stream(self):
        return self.call("status") | {"told": (self.heard["stale"] or [False])[-1]}

    def pose_at(self, *position, name="tv"):
        return self.pose(lambda pose: pose["position"] == approx(position, abs=1e-3), name)


class ClientCases(AccessCases):
    """Subclasses provide the fixture `game`, a Puppet."""

    def test_a_fed_target_is_filmed(self, game, server):
        assert game.join(server, host="localhost", room="pitch", tick_rate=50) == 50
        assert game.call("sample", name="tv") is None
        game.place([1.5, 0, -2.25], orientation=[0, 0.6, 0, 0.8])
        game.film("follow", {**RIGID, "offset": [0, 4, 4], "lens": {"fov": 47.5}}, targets=True)

        pose = game.pose_at(1.5, 4, 1.75)
        half_pitch = math.radians(-45 / 2)
        down = [math.sin(half_pitch), 0, 0, math.cos(half_pitch)]
        assert pose["orientation"] == approx(down, abs=1e-5)
        assert pose["fov"] == approx(47.5)
        (hero,) = pose["targets"]
        assert (hero["name"], hero["position"]) == ("hero", approx([1.5, 0, -2.25]))
        assert hero["orientation"] == approx([0, 0.6, 0, 0.8], abs=1e-5)

        game.place([50, 0, 0], teleport=True)
        assert game.pose_at(50, 4, 4)["cut"] > pose["cut"]

    def test_numbers_keep_their_digits(self, game, server):
        game.join(server)
        stamp = 1_766_000_000.123456
        game.place([-0.00001234, 0, 0], time=stamp)
        game.film("follow", {**RIGID, "offset": [0, 4, 4]})
        assert game.pose()["sourceTime"] == approx(stamp, abs=PATIENCE)
        assert game.ask("describe")["targets"][0]["position"][0] == approx(-0.00001234, abs=1e-9)
        assert (
            game.ask("set_camera", name="tv", rig="", params={"pivot": [12345.12345678, 0, 0]})
            is None
        )
        pivot = game.ask("describe")["cameras"][0]["params"]["pivot"]
        assert pivot[0] == approx(12345.12345678, abs=1e-8)

    def test_names_stay_text(self, game, server, client):
        name = 'Zoë\'s "<カメラ>" \\ 🎥'
        game.join(server)
        game.place([0, 0, 0])
        game.film("orbit", LEVEL_ORBIT, name)
        assert game.pose(name=name)["camera"] == name
        assert client.describe()["cameras"][0]["name"] == name
        assert game.ask("set_camera", name="a\n\tb", rig="fly", params={})["field"] == "name"

    @pytest.mark.parametrize(("frame", "behind"), [("gltf", 1), ("unity", -1)])
    def test_look_and_zoom_add_up(self, game, server, frame, behind):
        game.join(server, frame=frame)
        game.place([0, 0, 0])
        game.film("orbit", LEVEL_ORBIT)
        game.pose_at(0, 0, 8 * behind)
        game.call("drive", camera="tv", look=[60, 0], zoom=0.5)
        game.call("drive", camera="tv", look=[30, -30], zoom=0.5)
        pose = game.pose_at(4 * behind * math.cos(math.radians(30)), 2, 0)
        assert pose["driver"] == game.call("status")["id"]

    def test_a_mover_walks_while_move_is_held_and_can_be_removed(self, game, server):
        game.join(server)
        assert game.ask("set_target", name="hero", mover="steer", params={}) is None
        game.film("follow", {**RIGID, "offset": [0, 4, 4]})

        def walked(pose):
            game.call("drive", target="hero", move=[0, 0, 1])
            return pose["position"][2] < 3.5

        assert game.pose(walked)["position"][0] == approx(0, abs=1e-3)
        assert game.ask("remove_target", name="hero") is None
        game.pose(lambda pose: pose["status"] == "TARGET_LOST")

    def test_a_camera_made_again_gets_fresh_totals(self, game, server):
        game.join(server)
        game.place([0, 0, 0])
        game.film("orbit", LEVEL_ORBIT)
        game.call("drive", camera="tv", look=[90, 0])
        game.pose_at(8, 0, 0)
        assert game.ask("remove_camera", name="tv") is None
        game.film("orbit", LEVEL_ORBIT)
        game.call("drive", camera="tv", look=[-90, 0])
        game.pose_at(-8, 0, 0)

    def test_more_targets_than_fit_in_one_message_all_arrive(self, game, server, client):
        game.join(server)
        names = [f"{number:0120}" for number in range(7500)]
        game.call("send_targets", updates=[{"name": name, "position": [1, 2, 3]} for name in names])
        assert game.ask("subscribe", cameras=[]) is None
        assert [target["name"] for target in client.describe()["targets"]] == names

    def test_it_replays_and_records(self, game, serve, connect, tmp_path):
        server = serve("--record", tmp_path / "recordings", "--record-on-request")
        game.join(server)
        check_instant_replay(game, connect(server).hello())
        check_recording(game, tmp_path / "recordings")

    def test_it_controls_a_played_log(self, game, playing, connect):
        game.join(playing)
        check_playback(game, connect(playing).hello())

    def test_a_recorded_log_has_its_clocks(self, game, playing_recorded, recorded):
        game.join(playing_recorded)
        check_clocks(game, recorded)

    def test_it_outlasts_a_relays_stale_stream(self, game, deployment):
        def join(relay):
            game.join(relay)
            return game

        check_relay(deployment, join)

    def test_it_directs_and_sets_the_scene(self, game, server, client):
        game.join(server)
        check_all(game, client)

        # A level that is set while another is on its way waits for it.
        vertices, triangles = large_level()
        game.call("set_level", vertices=vertices[:300], triangles=triangles[4000:-1] * 3)
        game.call("set_level", vertices=vertices[:3], triangles=triangles[:1])
        assert (game.next("done"), game.next("done")) == (None, None)
        assert level_on(client) == corners_of(vertices, triangles[:1])

    def test_a_refused_request_gets_its_own_error(self, game, server):
        game.join(server)
        error = game.ask("set_camera", name="tv", rig="chase", params={"distnace": 4})
        assert (error["code"], error["field"]) == ("INVALID_ARGUMENT", "distnace")
        assert "did you mean 'distance'" in error["message"]
        assert game.ask("describe")["cameras"] == []
        assert not game.heard["error"]

    def test_other_errors_are_announced(self, game, server):
        game.join(server)
        game.call("remove_camera", name="absent", unheard=True)
        assert game.next("error")["code"] == "NOT_FOUND"
        game.call("drive", camera="absent")
        assert game.next("error")["code"] == "NOT_FOUND"
        game.place(["NaN", 0, 0])
        assert "position" in game.next("error")["field"]

    def test_a_look_that_is_not_a_number_does_not_spoil_the_total(self, game, server):
        game.join(server)
        game.place([0, 0, 0])
        game.film("orbit", LEVEL_ORBIT)
        game.call("drive", camera="tv", look=["NaN", 0])
        assert game.next("error")["field"] == "yaw"
        game.call("drive", camera="tv", look=[90, 0])
        game.pose_at(8, 0, 0)

    def test_an_oversized_request_fails_and_keeps_the_connection(self, game, server):
        game.join(server)
        error = game.ask("set_camera", name="tv", rig="orbit", params={"target": "é" * 600_000})
        assert error["code"] == "RESOURCE_EXHAUSTED"
        assert game.ask("describe")["room"] == "main"

    def test_a_refused_hello_is_not_tried_again(self, game, server):
        game.dial(server.port, frame="sideways")
        assert game.next("state") == "refused"
        assert game.next("error")["field"] == "frame"
        assert "sideways" in game.call("status")["failure"]
        for _ in range(20):
            game.call("skip", seconds=3)
        assert not game.heard["error"]
        assert not game.heard["state"]

    def test_it_recovers_from_a_restart(self, game, server, spawn):
        game.join(server)
        game.place([0, 0, 0])
        game.film("orbit", LEVEL_ORBIT)
        assert game.ask("subscribe", cameras=["absent"])["code"] == "NOT_FOUND"
        game.call("drive", camera="tv", look=[90, 0])
        game.pose_at(8, 0, 0)

        server.stop()
        assert game.next("state") == "lost"
        assert game.next("error")["code"] == "UNAVAILABLE"
        assert game.ask("describe")["code"] == "UNAVAILABLE"
        game.place([0, 0, 0], name="dropped")
        game.call("drive", camera="tv", look=[45, 0])
        assert game.call("sample", name="tv")["position"][0] == approx(8, abs=3)

        spawn("serve", "--port", server.port)
        assert game.next("state") == "connected"
        game.next("connected")
        assert game.call("sample", name="tv") is None
        game.place([0, 0, 0])
        assert game.ask("set_camera", name="tv", rig="orbit", params=LEVEL_ORBIT) is None
        game.call("drive", camera="tv", look=[-90, 0])
        game.pose_at(-8, 0, 0)
        game.pose(lambda pose: pose["inputSequence"] == 1)
        assert [target["name"] for target in game.ask("describe")["targets"]] == ["hero"]
        assert not game.heard["error"]

    def test_it_plays_batches(self, game, server, spawn):
        def subscribe(pose_rate, batch_time):
            pacing = {"pose_rate": pose_rate, "batch_time": batch_time}
            assert game.ask("subscribe", cameras=["tv"], **pacing) is None

        game.join(server)
        check_batching(
            server, spawn, subscribe, lambda: (game.call("frames"), game.call("sample", name="tv"))
        )

    def test_it_waits_for_a_server_that_is_not_up_yet(self, game, server, spawn):
        server.stop()
        game.dial(server.port)
        assert game.next("state") == "lost"
        assert game.call("status")["failure"]
        spawn("serve", "--port", server.port)
        assert game.next("state") == "connected"

    def test_a_quiet_connection_is_kept_by_pings(self, game, server, client):
        game.join(server)
        # In all, longer than the silence that ends a connection.
        for _ in range(3):
            game.call("skip", seconds=8)
            client.describe()
            time.sleep(0.3)
        assert game.ask("describe")["room"] == "main"
        assert not game.heard["state"]

    def test_a_frozen_server_blocks_nothing_and_is_given_up(self, game, server, cleanup):
        game.join(server)
        server.send_signal(signal.SIGSTOP)
        cleanup.callback(server.send_signal, signal.SIGCONT)
        for _ in range(40):
            game.call("set_camera", name="tv", rig="orbit", params={"target": "é" * 400_000})
            if game.heard["done"]:
                break
        assert game.next("done")["code"] == "RESOURCE_EXHAUSTED"

        for _ in range(10):
            game.call("skip", seconds=5)
        assert game.next("state") == "lost"
        assert game.heard["done"][-1]["message"] == "no reply came: the server is silent"
        server.send_signal(signal.SIGCONT)
        assert game.next("state") == "connected"

    def test_a_closed_client_stays_closed(self, game, server):
        game.join(server)
        game.call("close")
        assert game.next("state") == "closed"
        game.call("skip", seconds=3)
        assert game.ask("describe")["code"] == "UNAVAILABLE"
        assert not game.heard["state"]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The command that runs each program, by the name of its main class."""
    folder = tmp_path_factory.mktemp("csharp")
    library = sorted((CLIENT / "Camrig").glob("*.cs"))
    mains = {"Follow": [CLIENT / "Follow.cs"], "Puppet": DRIVERS, "SampleVectors": DRIVERS}
    for main, sources in mains.items():
        flags = ["-langversion:7", "-warn:4", "-warnaserror", f"-main:{main}", f"-out:{main}.exe"]
        subprocess.run(["mcs", *flags, *library, *sources], cwd=folder, check=True)
    return {main: ["mono", folder / f"{main}.exe"] for main in mains}


def output_of(command):
    return subprocess.check_output(command, text=True, timeout=PATIENCE).splitlines()


class TestCsharp(ClientCases):
    """The puppet runs in a culture with decimal commas."""

    @pytest.fixture
    def game(self, cleanup, programs):
        return Puppet(cleanup, lambda port: subprocess.Popen([*programs["Puppet"], str(port)]))


def test_the_sampler_agrees_with_the_vectors(programs, vectors):
    check_samples(output_of([*programs["SampleVectors"], vectors]), vectors)


def test_the_example_chases_its_car(programs, server):
    x, y, z = map(float, output_of([*programs["Follow"], str(server.port)])[-1].split())
    # The car's circle has a radius of 20 m, and the camera is 6 m behind it.
    assert math.hypot(x, z) == approx(math.hypot(20, 6), abs=3)
    assert y > 0
