"""What each client library must do for a director and for scenery, through a real server.

`game` calls the library: `ask(method, ...)` makes a request and returns its error or None, `call`
sends what has no reply, `next("error")` is the next error of such a send, and `pose(where, name)`
waits for a sample. Errors and poses are in the protocol's JSON. `observer` is a JsonClient.
"""

import math
import random
from contextlib import closing
from itertools import pairwise
from statistics import mode

from pytest import approx

from json_client import JsonClient
from relays import eventually

STILL = {"offset": [0, 5, 10], "smoothing": 0, "delay": 0}
SOURCES = [{"camera": "on_a", "weight": 2}, {"camera": "on_b", "weight": 0.5}]


def check_directing(game, observer):
    interests = {"a": 0, "b": 3}

    def feed():
        updates = [
            {"name": name, "position": [x, 0, 0], "interest": interests[name]}
            for name, x in [("a", 0), ("b", 80)]
        ]
        game.call("send_targets", updates=updates)

    def shot(**wanted):
        def is_on_air(pose):
            feed()
            return wanted.items() <= pose["direction"].items()

        return game.pose(is_on_air, "programme")

    feed()
    for name in interests:
        params = {"target": name, **STILL}
        assert game.ask("set_camera", name=f"on_{name}", rig="follow", params=params) is None
    params = {"sources": SOURCES, "own_shots": False, "min_shot": 0.5, "delay": 0}
    assert game.ask("set_camera", name="programme", rig="director", params=params) is None
    assert observer.describe()["cameras"][2]["params"]["sources"] == SOURCES
    assert game.ask("subscribe", cameras=["programme", "on_a"]) is None
    assert not game.pose(lambda pose: True, "on_a")["direction"]

    # The source that has the greater weight is of a target with no interest.
    opening = game.pose(lambda pose: True, "programme")
    assert (opening["direction"]["source"], opening["direction"]["subject"]) == ("on_b", "b")

    assert game.ask("take", name="programme", camera="on_a", blend=0) is None
    taken = shot(source="on_a", reason="TAKE", subject="a")
    assert taken["cut"] > opening["cut"]
    assert taken["position"] == approx([0, 5, 10], abs=1e-3)
    assert taken["direction"]["since"] > opening["direction"]["since"]
    assert game.ask("take", name="programme", camera="on_b", blend=0.25) is None
    assert shot(source="on_b", reason="TAKE")["cut"] == taken["cut"]
    assert game.ask("take", name="programme", camera="on_c", blend=0)["code"] == "NOT_FOUND"

    assert game.ask("take", name="programme", camera="", blend=0) is None
    interests["a"] = 0.1
    feed()

    def shows_the_goal(pose):
        feed()
        game.call("send_event", kind="goal", subject="a", priority=50)
        return pose["direction"]["reason"] == "EVENT"

    direction = game.pose(shows_the_goal, "programme")["direction"]
    assert (direction["source"], direction["event"]) == ("on_a", "goal")

    # A refusal by name shows that each field travels as itself.
    wrong = {"other": "x" * 200, "time": 1e12, "priority": -1, "impulse": -1}
    for field, value in (wrong | {"position": [1e10, 0, 0]}).items():
        game.call("send_event", kind="goal", **{field: value})
        assert game.next("error")["field"] == field


def check_obstacles(game, observer):
    game.call("send_targets", updates=[{"name": "hero", "position": [10, 0, 0]}])
    params = {"target": "hero", **STILL}
    assert game.ask("set_camera", name="tv", rig="follow", params=params) is None
    assert game.ask("subscribe", cameras=["tv"], targets=True) is None
    box = {"name": "box", "shape": "BOX", "position": [-9, 2, 3], "size": [1, 2, 4]}
    box["orientation"] = [0, 0.6, 0, 0.8]
    body = {"name": "worn", "shape": "CAPSULE", "position": [0, 1, 0], "radius": 0.5, "height": 2}
    game.call("set_obstacle", obstacle=box)
    game.call("set_obstacle", obstacle={**body, "target": "hero"})

    seen = game.pose(lambda pose: len(pose["obstacles"]) == 2, "tv")["obstacles"]
    for sent, got in zip([box, {**body, "position": [10, 1, 0]}], seen, strict=True):
        for field, value in sent.items():
            assert got[field] == approx(value, abs=1e-5), field

    game.call("set_obstacle", obstacle=box, time=1e12)
    assert game.next("error")["field"] == "time"
    assert game.ask("remove_obstacle", name="box") is None
    assert game.ask("remove_obstacle", name="box")["code"] == "NOT_FOUND"
    assert [obstacle["name"] for obstacle in observer.describe()["obstacles"]] == ["worn"]


def corners_of(vertices, triangles):
    return [[vertices[index] for index in triangle] for triangle in triangles]


def level_on(observer):
    """The corners of each triangle that the server has."""
    corners = []
    for part in range(observer.ask(getLevel={})["levelPart"]["parts"]):
        mesh = observer.ask(getLevel={"part": part})["levelPart"]["mesh"]
        vertices, triangles = (
            [numbers[at : at + 3] for at in range(0, len(numbers), 3)]
            for numbers in (mesh["vertices"], mesh["triangles"])
        )
        corners += corners_of(vertices, triangles)
    return corners


def large_level():
    """Too many values for one JSON message. Its first part shares no vertex; the rest share all."""
    chance = random.Random(1)
    # Each is exact in 32 bits, and with nine decimals.
    vertices = [[-chance.randrange(1 << 23) / 512 for _ in "xyz"] for _ in range(12_001)]
    apart = [[first, first + 1, first + 2] for first in range(0, 12_000, 3)]
    sharing = [chance.sample(range(300), 3) for _ in range(4000)]
    return vertices, [*apart, *sharing, [0, 1, 12_000]]


def check_levels(game, observer):
    vertices, triangles = large_level()
    assert game.ask("set_level", vertices=vertices, triangles=triangles) is None
    assert level_on(observer) == corners_of(vertices, triangles)
    digest = observer.describe()["level"]

    # Refused in its first part of two. The second must not become the level.
    astray = [[1e10, 0, 0], *vertices[1:300]]
    error = game.ask("set_level", vertices=astray, triangles=[[0, 1, 2], *[[3, 4, 5]] * 4000])
    assert error["code"] == "INVALID_ARGUMENT"
    for wrong in ([[0, 1, 3]], []):
        error = game.ask("set_level", vertices=vertices[:3], triangles=wrong)
        assert (error["code"], error["field"]) == ("INVALID_ARGUMENT", "triangles")
    assert observer.describe()["level"] == digest

    assert game.ask("set_level", vertices=vertices[:3], triangles=[[2, 1, 0]]) is None
    assert level_on(observer) == [vertices[2::-1]]
    assert game.ask("set_level", vertices=[], triangles=[]) is None
    assert observer.describe()["level"] == "0"


def check_all(game, observer):
    check_directing(game, observer)
    check_obstacles(game, observer)
    check_levels(game, observer)


def check_batching(server, spawn, subscribe, look):
    """Three poses a message, at 10 a second, before and after the server restarts.

    `subscribe(pose_rate, batch_time)` asks for `tv`. `look()` gives the new frames, as their
    `tick`, their pose's `time` and their count of `earlier`, and then a sample.
    """

    def film():
        with closing(JsonClient(server.port)) as operator:
            operator.hello().set_camera("tv", "turntable", distance=10, elevation=0, spin=90)

    def check():
        frames = []

        def is_well_behind_and_between_poses():
            new, pose = look()
            frames.extend(new)
            if len(frames) < 5 or not pose or pose["extrapolated"]:
                return None
            # The buffer alone would leave it 0.1 s behind at most.
            behind = frames[-1]["time"] - pose["time"] > 0.25
            past = [pose["time"] - frame["time"] for frame in frames[1:]]
            return behind and any(0.02 < seconds < 0.08 for seconds in past) and pose

        # A chord is at least 0.019 m inside the circle there.
        pose = eventually(is_well_behind_and_between_poses)
        assert math.hypot(*pose["position"]) == approx(10, abs=0.002)
        steps = [int(b["tick"]) - int(a["tick"]) for a, b in pairwise(frames)]
        assert (min(steps), mode(steps)) == (6, 6)
        assert not any(frame["earlier"] for frame in frames)

    film()
    subscribe(10, 0.2)
    check()
    server.stop()
    spawn("serve", "--port", server.port)
    eventually(lambda: look() == ([], None))
    film()
    check()


def check_relay(deployment, join):
    """`join(relay)` returns a `game` that is connected to it.

    `game.stream()` gives the client's `id`, `stale` and `cause`, and as `told` the last value of
    `stale` that it announced.
    """
    origin = deployment.origin()
    game = join(deployment.relay())
    assert game.ask("subscribe", cameras=["tv"]) is None
    before = game.pose(lambda pose: True, "tv")

    def told(stale):
        stream = eventually(lambda: (now := game.stream())["told"] == now["stale"] == stale and now)
        assert bool(stream["cause"]) == stale
        return stream

    first = told(False)
    deployment.nats.kill()
    assert "NATS" in told(True)["cause"]
    assert game.ask("describe")["code"] == "UNAVAILABLE"
    held = game.pose(lambda pose: pose["extrapolated"] == approx(0.25), "tv")
    assert held["time"] > before["time"]
    assert game.pose(lambda pose: True, "tv")["position"] == held["position"]

    deployment.start_nats()
    assert told(False)["id"] == first["id"]
    game.pose(lambda pose: pose["time"] > held["time"] + 0.25, "tv")

    # The relay closes its clients, and does not say that the stream is live.
    origin.stop()
    assert "has stopped" in told(True)["cause"]
    deployment.origin()
    assert told(False)["id"] != first["id"]
    game.pose(lambda pose: True, "tv")
