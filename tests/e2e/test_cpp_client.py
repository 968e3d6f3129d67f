"""The C++ client library's calls, as a game gets it from an installation."""

import json
import math
import time

from google.protobuf.json_format import ParseDict
from pytest import approx

from camrig.v1 import camrig_pb2 as pb
from client_scenarios import check_all, check_batching, check_relay
from cpp_driver import CONNECTED, ORBIT, Game, feed, frame_fields, is_at, set_up_orbit
from installation import output_of
from loopback_proxy import LoopbackProxy
from replay_scenarios import check_clocks, check_instant_replay, check_playback, check_recording
from sampler_vectors import check_samples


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


def test_the_example_chases_its_car(cpp_programs, server):
    lines = output_of(cpp_programs / "example/follow", str(server.port), "3").splitlines()
    assert len(set(lines)) > 10
    x, y, z = map(float, lines[-1].split())
    # 6 m behind a car on a circle of 20 m, give or take the camera's lag.
    assert (math.hypot(x, z), y) == (approx(math.hypot(20, 6), abs=3), approx(2, abs=0.01))


def test_a_fed_target_is_filmed_on_its_own_clock(cpp_game):
    cpp_game.ok("set_camera", "tv", "follow", {"target": "hero", "offset": (0, 5, 10)})
    cpp_game.ok("subscribe", ["tv"])
    assert cpp_game.call("sample", "tv") is None
    start = time.monotonic()

    def filmed(_):
        feed(cpp_game, "hero", (1, 2, 3), 500 + time.monotonic() - start)
        pose = cpp_game.call("sample", "tv")
        return pose and pose["status"] == pb.Pose.TRACKING and pose

    pose = cpp_game.until(filmed)
    assert pose["position"] == approx([1, 7, 13])
    assert pose["targets"][0]["position"] == approx([1, 2, 3])
    assert 499 < pose["sourceTime"] < 500 + time.monotonic() - start
    assert cpp_game.errors == []


def test_a_crowd_goes_out_and_comes_back_whole(cpp_game):
    names = [f"runner{number:03}" for number in range(200)]
    cpp_game.ok("set_camera", "tv", "follow", {"target": names[0]})
    cpp_game.ok("subscribe", ["tv"])
    cpp_game.call(
        "send_targets", [(name, (1, 0, 0), [(0, 1, 0, 0)], False, []) for name in names], []
    )
    pose = cpp_game.pose("tv", lambda pose: len(pose["targets"]) == len(names))
    assert [target["name"] for target in pose["targets"]] == names
    assert pose["targets"][-1]["orientation"] == approx([0, 1, 0, 0])


def test_udp_carries_targets_when_asked(driver, server):
    with LoopbackProxy(server, lose=1) as proxy:
        driver.connect(int(proxy.address.split(":")[1]), udp=True)
        driver.reach(CONNECTED)
        feed(driver, "hero", (1, 2, 3))
        driver.until(lambda _: any(b"hero" in datagram for datagram in proxy.datagrams))


def test_input_adds_up_and_survives_a_bad_number(cpp_game):
    set_up_orbit(cpp_game)
    cpp_game.ok("subscribe", ["view"])
    cpp_game.pose("view", is_at([0, 0, 4]))
    cpp_game.input("view", look=(30, 0))
    cpp_game.input("view", look=(math.nan, 0))
    assert cpp_game.input("view", look=(60, 0), zoom=1) == 3
    pose = cpp_game.pose("view", is_at([2, 0, 0]))
    assert (pose["driver"], pose["inputSequence"]) == (cpp_game.poll()["id"], 3)
    assert cpp_game.next_error()[:2] == ("INVALID_ARGUMENT", "look")

    cpp_game.ok("remove_camera", "view")
    cpp_game.ok("set_camera", "view", "orbit", ORBIT)
    assert cpp_game.input("view") == 1

    def walked_forward(pose):
        cpp_game.input(target="hero", move=(0, 0, 1))
        return pose["targets"][0]["position"][2] < -0.5

    cpp_game.pose("view", walked_forward)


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


def test_a_refusal_has_its_code_field_and_message(cpp_game):
    code, field, message = cpp_game.refused("set_camera", "tv", "chase", {"distnace": 4})
    assert (code, field) == ("INVALID_ARGUMENT", "distnace")
    assert "did you mean 'distance'" in message
    assert cpp_game.refused("subscribe", ["nobody"])[0] == "NOT_FOUND"

    feed(cpp_game, "hero", (math.inf, 0, 0))
    code, field, _ = cpp_game.next_error()
    assert (code, "position" in field) == ("INVALID_ARGUMENT", True)
    assert cpp_game.ok("ping")["roomTime"] > 0


def test_text_that_is_not_utf8_is_refused_by_its_field(cpp_game):
    latin1 = "caf\udce9"
    assert cpp_game.refused("set_camera", latin1, "chase", {})[1] == "name"
    assert cpp_game.refused("set_camera", "tv", "chase", {"target": latin1})[1] == "target"
    feed(cpp_game, latin1, (0, 0, 0))
    assert "'caf\\xe9'" in cpp_game.next_error()[2]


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


def test_it_plays_batches(cpp_game, server, spawn):
    def subscribe(pose_rate, batch_time):
        cpp_game.ok("subscribe_paced", ["tv"], pose_rate, batch_time)

    check_batching(
        server, spawn, subscribe, lambda: (cpp_game.poll()["frames"], cpp_game.call("sample", "tv"))
    )
