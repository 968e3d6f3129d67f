"""The installation, and the C++ client library as a game gets it from there."""

import http.client
import json
import math
import re
import signal
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from google.protobuf.json_format import ParseDict
from pytest import approx

import processes
from camrig.v1 import camrig_pb2 as pb
from client_scenarios import check_all, check_batching, check_relay
from cpp_driver import CONNECTED, CONNECTING, LOST, REFUSED, Driver, Game, frame_fields
from loopback_proxy import LoopbackProxy, hold_port
from processes import PATIENCE, PROGRAM, REPOSITORY
from replay_scenarios import check_clocks, check_instant_replay, check_playback, check_recording
from sampler_vectors import check_samples
from tokens import TOKENS

BUILD = PROGRAM.parent
ORBIT = {"target": "hero", "distance": 4, "azimuth": 0, "elevation": 0, "smoothing": 0}

pytestmark = pytest.mark.skipif(
    not (BUILD / "CMakeCache.txt").exists(), reason="$CAMRIG is not in a build folder"
)


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def feed(game, name, position, time=None):
    game.call("send_targets", [(name, position, [], False, [])], [] if time is None else [time])


def is_at(position):
    return lambda pose: pose["position"] == approx(position, abs=1e-3)


def set_up_orbit(game):
    game.ok("set_target", "hero", "steer", {})
    game.ok("set_camera", "view", "orbit", ORBIT)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved since."""
    folder = tmp_path_factory.mktemp("installation")
    output_of("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def programs(prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    # A library that was built with a sanitizer needs it in the program too.
    cache = (BUILD / "CMakeCache.txt").read_text()
    same = re.findall(r"^CMAKE_CXX_(?:COMPILER|FLAGS):.*", cache, re.MULTILINE)
    settings = [f"-D{setting}" for setting in (*same, f"CMAKE_PREFIX_PATH={prefix}")]
    output_of("cmake", "-S", REPOSITORY / "tests/cpp_client", "-B", folder, "-GNinja", *settings)
    output_of("cmake", "--build", folder, "--parallel", "2")
    return folder


@pytest.fixture
def driver(programs, cleanup):
    driver = Driver(programs / "driver")
    cleanup.callback(driver.close)
    return driver


@pytest.fixture(params=[False, True], ids=["tcp", "udp"])
def game(request, driver, server):
    """A driver whose client is connected to `server`."""
    driver.connect(server.port, udp=request.param)
    assert driver.reach(CONNECTED)["connected"]
    return driver


@pytest.fixture
def installed_program(prefix, monkeypatch):
    monkeypatch.setattr(processes, "PROGRAM", prefix / "bin/camrig")
    monkeypatch.chdir(prefix)


def test_the_installed_schema_compiles(prefix, tmp_path):
    schema = prefix / "share/camrig/proto"
    output_of("protoc", "-I", schema, "-o", tmp_path / "set", "camrig/v1/log.proto")


def test_the_installed_program_serves_the_installed_viewer(prefix, installed_program, serve):
    if not (BUILD / "web/index.html").exists():
        pytest.skip("this build has no viewer")
    page = prefix / "share/camrig/web/index.html"
    assert page.read_bytes() == (BUILD / "web/index.html").read_bytes()
    page.write_bytes(page.read_bytes() + b"<!-- the installed copy -->")
    server = serve()
    browser = http.client.HTTPConnection(server.host, server.port, timeout=PATIENCE)
    browser.request("GET", "/")
    assert browser.getresponse().read() == page.read_bytes()
    browser.close()


def test_the_library_shows_only_its_own_classes_and_needs_no_rigs(prefix):
    (library,) = prefix.glob("lib*/**/libcamrig_client.so")
    symbols = output_of(
        "nm", "--dynamic", "--demangle", "--just-symbols", "--defined-only", library
    )
    assert {symbol.split("::")[1] for symbol in symbols.splitlines()} == {"api"}
    assert "sleef" not in output_of("readelf", "--dynamic", library)


def test_the_sampler_agrees_with_the_vectors(driver, vectors):
    samples = []
    for case in json.loads(vectors.read_text())["cases"]:
        driver.call("new_sampler", case["tickRate"], case["buffer"])
        for step in case["steps"]:
            if "frame" in step:
                frame = ParseDict(step["frame"], pb.Frame())
                earlier = list(map(frame_fields, frame.earlier))
                driver.call("add", frame_fields(frame), earlier, step["arrival"])
            elif pace := step.get("pace"):
                fields = (pace["poseRate"], pace["batchTime"], pace["udp"])
                driver.call("pace", fields, step["arrival"])
            else:
                samples.append(driver.call("sample_at", step["camera"], step["now"]))
    check_samples(map(json.dumps, samples), vectors)


def test_the_example_chases_its_car(programs, server):
    lines = output_of(programs / "example/follow", str(server.port), "3").splitlines()
    assert len(set(lines)) > 10
    x, y, z = map(float, lines[-1].split())
    # 6 m behind a car on a circle of 20 m, give or take the camera's lag.
    assert (math.hypot(x, z), y) == (approx(math.hypot(20, 6), abs=3), approx(2, abs=0.01))


def test_a_fed_target_is_filmed_on_its_own_clock(game):
    game.ok("set_camera", "tv", "follow", {"target": "hero", "offset": (0, 5, 10)})
    game.ok("subscribe", ["tv"])
    assert game.call("sample", "tv") is None
    start = time.monotonic()

    def filmed(_):
        feed(game, "hero", (1, 2, 3), 500 + time.monotonic() - start)
        pose = game.call("sample", "tv")
        return pose and pose["status"] == pb.Pose.TRACKING and pose

    pose = game.until(filmed)
    assert pose["position"] == approx([1, 7, 13])
    assert pose["targets"][0]["position"] == approx([1, 2, 3])
    assert 499 < pose["sourceTime"] < 500 + time.monotonic() - start
    assert game.errors == []


def test_a_crowd_goes_out_and_comes_back_whole(game):
    names = [f"runner{number:03}" for number in range(200)]
    game.ok("set_camera", "tv", "follow", {"target": names[0]})
    game.ok("subscribe", ["tv"])
    game.call("send_targets", [(name, (1, 0, 0), [(0, 1, 0, 0)], False, []) for name in names], [])
    pose = game.pose("tv", lambda pose: len(pose["targets"]) == len(names))
    assert [target["name"] for target in pose["targets"]] == names
    assert pose["targets"][-1]["orientation"] == approx([0, 1, 0, 0])


def test_udp_carries_targets_when_asked(driver, server):
    with LoopbackProxy(server, lose=1) as proxy:
        driver.connect(int(proxy.address.split(":")[1]), udp=True)
        driver.reach(CONNECTED)
        feed(driver, "hero", (1, 2, 3))
        driver.until(lambda _: any(b"hero" in datagram for datagram in proxy.datagrams))


def test_input_adds_up_and_survives_a_bad_number(game):
    set_up_orbit(game)
    game.ok("subscribe", ["view"])
    game.pose("view", is_at([0, 0, 4]))
    game.input("view", look=(30, 0))
    game.input("view", look=(math.nan, 0))
    assert game.input("view", look=(60, 0), zoom=1) == 3
    pose = game.pose("view", is_at([2, 0, 0]))
    assert (pose["driver"], pose["inputSequence"]) == (game.poll()["id"], 3)
    assert game.next_error()[:2] == ("INVALID_ARGUMENT", "look")

    game.ok("remove_camera", "view")
    game.ok("set_camera", "view", "orbit", ORBIT)
    assert game.input("view") == 1

    def walked_forward(pose):
        game.input(target="hero", move=(0, 0, 1))
        return pose["targets"][0]["position"][2] < -0.5

    game.pose("view", walked_forward)


def test_it_replays_and_records(driver, serve, connect, tmp_path):
    server = serve("--record", tmp_path, "--record-on-request")
    driver.connect(server.port, udp=True)
    driver.reach(CONNECTED)
    check_instant_replay(Game(driver), connect(server).hello())
    check_recording(Game(driver), tmp_path)

    room = driver.ok("describe")
    assert (room["history"], room["playback"], room["cameras"][0]["recorded"]) == (60, None, False)


def test_it_controls_a_played_log(driver, playing, connect):
    driver.connect(playing.port)
    driver.reach(CONNECTED)
    check_playback(Game(driver), connect(playing).hello())

    room = driver.ok("describe")
    assert (room["playback"]["speed"], room["cameras"][0]["recorded"]) == (0.125, True)


def test_a_recorded_log_has_its_clocks(driver, playing_recorded, recorded):
    driver.connect(playing_recorded.port)
    driver.reach(CONNECTED)
    check_clocks(Game(driver), recorded)


def test_it_outlasts_a_relays_stale_stream(driver, deployment):
    def join(relay):
        driver.connect(relay.port, udp=True)
        driver.reach(CONNECTED)
        return Game(driver)

    check_relay(deployment, join)


def test_it_directs_and_sets_the_scene(driver, server, client):
    driver.connect(server.port, udp=True)
    driver.reach(CONNECTED)
    check_all(Game(driver), client)

    driver.ok("set_level", [(0, 0, 0), (1, 0, 0), (0, 1, 0)], [0, 1, 2])
    room = driver.ok("describe")
    assert (room["hasLevel"], room["obstacles"][0]["radius"]) == (True, 0.5)
    assert room["cameras"][2]["params"]["sources"][1] == {"camera": "on_b", "weight": 0.5}
    assert "three indices" in driver.refused("set_level", [(0, 0, 0)], [0, 0])[2]


def test_a_refusal_has_its_code_field_and_message(game):
    code, field, message = game.refused("set_camera", "tv", "chase", {"distnace": 4})
    assert (code, field) == ("INVALID_ARGUMENT", "distnace")
    assert "did you mean 'distance'" in message
    assert game.refused("subscribe", ["nobody"])[0] == "NOT_FOUND"

    feed(game, "hero", (math.inf, 0, 0))
    code, field, _ = game.next_error()
    assert (code, "position" in field) == ("INVALID_ARGUMENT", True)
    assert game.ok("ping")["roomTime"] > 0


def test_text_that_is_not_utf8_is_refused_by_its_field(game):
    latin1 = "caf\udce9"
    assert game.refused("set_camera", latin1, "chase", {})[1] == "name"
    assert game.refused("set_camera", "tv", "chase", {"target": latin1})[1] == "target"
    feed(game, latin1, (0, 0, 0))
    assert "'caf\\xe9'" in game.next_error()[2]


def test_describe_gives_what_was_set_and_what_json_clients_see(driver, server, connect):
    driver.connect(server.port, room="arena", frame="unreal", tick_rate=30)
    assert driver.reach(CONNECTED)["tickRate"] == 30
    driver.ok("set_target", "hero", "path", {"points": [(0, 0, 0), (100, 0, 0)]})
    driver.ok("set_camera", "tv", "chase", {"target": "hero", "distance": 6, "height": 250.0})
    driver.ok("set_camera", "tv", "", {"distance": None, "enabled": False})
    room = driver.ok("describe")
    assert room["targets"][0]["params"] == {"points": [[0, 0, 0], [100, 0, 0]]}
    assert room["cameras"] == [
        {
            "name": "tv",
            "rig": "chase",
            "params": {"target": "hero", "height": 250, "enabled": False},
            "recorded": False,
            "own": False,
        }
    ]

    other = connect(server).hello(room="arena", frame="unreal")
    expected = other.ask(describe={})["description"]
    for kind in expected["rigs"] + expected["movers"]:
        fields = [field for parameter in kind["parameters"] for field in parameter["fields"]]
        for parameter in kind["parameters"] + fields:
            parameter["type"] = pb.Parameter.Type.Value(parameter["type"])
            for bound in ("min", "max", "usualMin", "usualMax"):
                parameter.setdefault(bound, None)
    assert (room["rigs"], room["movers"]) == (expected["rigs"], expected["movers"])

    driver.ok("remove_target", "hero")
    assert driver.ok("describe")["targets"] == []


def test_a_refused_hello_is_final(driver, server):
    driver.connect(server.port, frame="sideways")
    driver.reach(REFUSED)
    assert driver.next_error()[:2] == ("INVALID_ARGUMENT", "frame")
    assert driver.call("poll", 0.6)["state"] == REFUSED
    assert "sideways" in driver.refused("ping")[2]


def test_it_takes_camrig_token_and_waits_for_its_room(programs, guarded, join, monkeypatch):
    server = guarded()
    monkeypatch.setenv("CAMRIG_TOKEN", TOKENS["spectator"] + "\n")
    with closing(Driver(programs / "driver")) as driver:
        driver.connect(server.port, room="final")
        assert driver.next_error()[:2] == ("NOT_FOUND", "room")
        join(server, "feeder", room="final")
        assert driver.reach(CONNECTED)["role"] == pb.SPECTATOR
        assert driver.refused("remove_target", "hero")[0] == "PERMISSION_DENIED"

        server.token_file.write_text("")
        server.send_signal(signal.SIGHUP)
        driver.reach(REFUSED)
        assert "withdrawn" in driver.next_error()[2]


def test_a_spectator_knows_its_delay_and_its_own_cameras(driver, serve, tmp_path):
    scene = tmp_path / "scene.toml"
    scene.write_text('[cameras.tv]\nrig = "fly"\ndelay = 1\n')
    server = serve(
        scene, "--anonymous=spectator", "--spectator-delay=0.25", "--spectator-cameras=3"
    )
    driver.connect(server.port)
    welcome = driver.reach(CONNECTED)
    assert (welcome["spectatorDelay"], welcome["spectatorCameras"]) == (0.25, 3)

    driver.ok("set_camera", "mine", "fly", {})
    cameras = driver.ok("describe")["cameras"]
    assert {camera["name"]: camera["own"] for camera in cameras} == {"tv": False, "mine": True}


def test_it_takes_camrig_tls_ca_unless_given_a_file_or_a_plain_address(
    programs, tls_server, authority, tmp_path, monkeypatch
):
    absent = tmp_path / "absent.pem"
    for variable, given in [(authority.path, ""), (absent, authority.path), (absent, None)]:
        monkeypatch.setenv("CAMRIG_TLS_CA", str(variable))
        with closing(Driver(programs / "driver")) as driver:
            driver.connect(tls_server.port, tls_ca=given)
            driver.reach(CONNECTED)


def test_it_plays_batches(game, server, spawn):
    def subscribe(pose_rate, batch_time):
        game.ok("subscribe_paced", ["tv"], pose_rate, batch_time)

    check_batching(
        server, spawn, subscribe, lambda: (game.poll()["frames"], game.call("sample", "tv"))
    )


def test_it_carries_on_after_the_server_restarts(game, server, spawn):
    set_up_orbit(game)
    game.ok("subscribe", ["view"])
    game.pose("view")
    game.input("view", look=(90, 0))
    game.pose("view", is_at([4, 0, 0]))

    server.stop()
    game.reach(LOST)
    assert game.refused("describe")[0] == "UNAVAILABLE"
    game.input("view", look=(45, 0))
    feed(game, "ghost", (0, 0, 0))
    assert game.call("poll", 1)["state"] == LOST
    assert game.call("sample", "view")["position"] == approx([4, 0, 0], abs=0.1)

    spawn("serve", "--port", server.port)
    assert game.reach(CONNECTED)["connected"]
    assert game.call("sample", "view") is None
    set_up_orbit(game)
    game.pose("view", is_at([0, 0, 4]))
    assert game.input("view", look=(-90, 0)) == 1
    pose = game.pose("view", is_at([-4, 0, 0]))
    assert [target["name"] for target in pose["targets"]] == ["hero"]
    assert [error[0] for error in game.errors] == ["UNAVAILABLE"]


def test_tls_carries_large_messages_and_reconnects(driver, serve, spawn, authority, certificate):
    first = serve(*certificate.flags)
    driver.connect(first.port, host="localhost", tls_ca=authority.path)
    driver.reach(CONNECTED)
    crowd = [(f"{number:0128}", (0, 0, 0), [], False, []) for number in range(1000)]

    driver.call("send_targets", crowd, [])
    assert len(driver.ok("describe")["targets"]) == len(crowd)

    first.stop()
    assert "the server is stopping" in driver.next_error()[2]
    spawn("serve", "--port", first.port, *certificate.flags)
    driver.reach(CONNECTED)
    assert driver.ok("describe")["targets"] == []


def test_an_untrusted_certificate_ends_the_tries(driver, tls_server):
    driver.connect(tls_server.port, tls_ca="")

    driver.reach(REFUSED)

    code, _, message = driver.next_error()
    assert code == "UNAUTHENTICATED"
    assert "local issuer" in message


def test_a_handshake_that_gets_no_answer_times_out(driver, authority):
    stream, datagrams = hold_port()
    with stream, datagrams:
        stream.listen()
        driver.connect(stream.getsockname()[1], timeout=0.2, tls_ca=authority.path)

        assert "did not finish the TLS handshake" in driver.next_error()[2]


def test_a_request_to_a_stalled_server_times_out_and_the_next_works(driver, server):
    driver.connect(server.port, timeout=2)
    driver.reach(CONNECTED)
    server.send_signal(signal.SIGSTOP)
    try:
        driver.until(lambda _: "did not answer" in str(driver.call("ping")))
    finally:
        server.send_signal(signal.SIGCONT)
    assert driver.ok("describe")["room"] == "main"


def test_targets_for_a_stalled_server_are_dropped_without_waiting(driver, server):
    driver.connect(server.port, timeout=100 * PATIENCE)
    driver.reach(CONNECTED)
    crowd = [(f"{number:0128}", (0, 0, 0), [], False, []) for number in range(4000)]
    server.send_signal(signal.SIGSTOP)
    try:
        driver.until(lambda _: driver.call("send_targets", crowd, []) or driver.errors)
    finally:
        server.send_signal(signal.SIGCONT)
    assert "has stopped reading" in driver.next_error()[2]
    assert driver.ok("describe")["room"] == "main"


def test_a_mute_server_holds_up_neither_the_loop_nor_the_exit(driver):
    stream, datagrams = hold_port()
    with stream, datagrams:
        stream.listen()
        stream.settimeout(PATIENCE)
        driver.connect(stream.getsockname()[1], timeout=100 * PATIENCE)
        with stream.accept()[0] as accepted:
            assert accepted.recv(1)  # The hello is waiting for its answer.
            assert driver.poll()["state"] == CONNECTING
            assert driver.refused("ping")[0] == "UNAVAILABLE"
            driver.close()


def test_output_that_cannot_be_written_is_a_failure(server):
    with Path("/dev/full").open("w") as full:
        for arguments in (["ctl", "list", "--server", server.address], ["--version"]):
            command = [PROGRAM, *arguments]
            done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, check=False)
            assert done.returncode == 1
            assert b"cannot write to standard output" in done.stderr
