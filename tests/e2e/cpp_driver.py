"""Calls the C++ client library through the program in tests/cpp_client."""

import json
import select
import subprocess
import time

from pytest import approx

from camrig.v1 import camrig_pb2 as pb
from processes import PATIENCE

CONNECTING, CONNECTED, LOST, REFUSED = range(4)

ORBIT = {"target": "hero", "distance": 4, "azimuth": 0, "elevation": 0, "smoothing": 0}

OPTIONAL_FIELDS = {
    "set_playhead": ("back", "time", "source_time", "speed", "duration"),
    "set_playback": ("paused", "time", "step", "speed", "loop"),
    "get_timeline": ("from_time",),
    "save_recording": ("seconds",),
}


def words(value):
    """As words.h reads it: a tuple is a struct, and a list is a vector or an optional."""
    if isinstance(value, str):
        return f'"{value}"'
    if isinstance(value, dict):
        return words([(name, typed(param)) for name, param in value.items()])
    if isinstance(value, list):
        return words((len(value), *value))
    if isinstance(value, tuple):
        return " ".join(map(words, value))
    return repr(float(value))


def typed(param):
    if param is None:
        return "None"
    return type(param).__name__, list(map(typed, param)) if isinstance(param, list) else param


def pose_fields(pose):
    shot = pose.direction
    return (
        (pose.camera, pose.time, pose.fov, pose.cut, pose.rate, pose.replay),
        (*pose.position, *pose.orientation),
        tuple(pose.velocity) or (0, 0, 0),
        tuple(pose.angular_velocity) or (0, 0, 0),
        [pose.source_time] if pose.HasField("source_time") else [],
        [tuple(pose.local_orientation)] if pose.local_orientation else [],
        [(it.name, *it.position, *it.orientation, it.cut) for it in pose.targets],
        list(map(obstacle_fields, pose.obstacles)),
        [(shot.source, shot.subject, shot.since)] if pose.HasField("direction") else [],
    )


def frame_fields(frame):
    return frame.tick, list(map(pose_fields, frame.poses))


def obstacle_fields(it):
    place = (*it.position, *(it.size or (0, 0, 0)), *(it.orientation or (0, 0, 0, 1)))
    return it.shape, it.name, it.radius, it.height, it.target, place


def optional(value):
    return [] if value is None else [tuple(value) if isinstance(value, list) else value]


class Driver:
    def __init__(self, program):
        self._child = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, errors="surrogateescape"
        )
        self.errors = []  # All that `poll` has given.
        self.told_stale = False  # As of the last poll that told of a change.

    def close(self):
        """Destroys the client. Fails unless the program then exits with 0."""
        with self._child:
            self._child.stdin.close()
            try:
                assert self._child.wait(PATIENCE) == 0
            finally:
                self._child.kill()

    def call(self, *command):
        print(words(command), file=self._child.stdin, flush=True)
        assert select.select([self._child.stdout], [], [], PATIENCE)[0], f"{command[0]} blocked"
        return json.loads(self._child.stdout.readline())

    def ok(self, *request):
        reply = self.call(*request)
        assert "value" in reply, reply
        return reply["value"]

    def refused(self, *request):
        """The error's code, by the protocol's name for it, then its field and its message."""
        return explain(self.call(*request)["error"])

    def connect(
        self,
        port,
        udp=False,
        room="main",
        frame="gltf",
        tick_rate=None,
        timeout=PATIENCE,
        host="127.0.0.1",
        tls_ca=None,
    ):
        """With `tls_ca` it uses TLS, and if that is empty the system's authorities."""
        hello = (room, frame, [tick_rate] if tick_rate else [])
        self.call(
            "connect", port, udp, *hello, timeout, host, tls_ca is not None, str(tls_ca or "")
        )

    def poll(self):
        events = self.call("poll", 0.02)
        self.errors += map(explain, events["errors"])
        if events["staleChanged"]:
            self.told_stale = events["stale"]
        return events

    def until(self, look):
        """Runs the game loop until `look(events)` gives something, and returns that."""
        deadline = time.monotonic() + PATIENCE
        while not (found := look(events := self.poll())):
            assert time.monotonic() < deadline, (events, self.errors)
        return found

    def reach(self, state):
        return self.until(lambda events: events["state"] == state and events)

    def pose(self, camera, where=lambda pose: True):
        return self.until(lambda _: (pose := self.call("sample", camera)) and where(pose) and pose)

    def next_error(self):
        self.until(lambda _: self.errors)
        return self.errors.pop(0)

    def input(self, camera="", target="", look=(0, 0), zoom=0, move=(0, 0, 0)):
        """Returns the input's sequence number."""
        return self.call("input", camera, target, look, zoom, move)


class Game:
    """A Driver, as client_scenarios.py takes it."""

    def __init__(self, driver):
        self._driver = driver

    def call(self, method, **given):
        if method == "send_targets":
            updates = [
                (it["name"], *it["position"], [], False, optional(it.get("interest")))
                for it in given["updates"]
            ]
            fields = [updates, []]
        elif method == "send_event":
            names = [given.get(key, "") for key in ("kind", "subject", "other")]
            numbers = [
                optional(given.get("time")),
                given.get("priority", 1),
                given.get("impulse", 0),
            ]
            fields = [*names, *numbers, optional(given.get("position"))]
        elif method == "set_obstacle":
            fields = [
                obstacle_fields(pb.Obstacle(**given["obstacle"])),
                optional(given.get("time")),
            ]
        elif method == "set_level":
            corners = [index for triangle in given["triangles"] for index in triangle]
            fields = [list(map(tuple, given["vertices"])), corners]
        elif method in OPTIONAL_FIELDS:
            camera = [given.get("camera", "")] if method in ("set_playhead", "get_timeline") else []
            fields = [*camera, *(optional(given.get(key)) for key in OPTIONAL_FIELDS[method])]
        else:
            fields = given.values()
        return self._driver.call(method, *fields)

    def ask(self, method, **given):
        reply = self.call(method, **given)
        error = reply.get("error")
        return error | {"code": explain(error)[0]} if error else reply["value"]

    def stream(self):
        return self._driver.poll() | {"told": self._driver.told_stale}

    def next(self, _kind):
        return {"field": self._driver.next_error()[1]}

    def pose(self, where, name):
        def named(pose):
            if shot := pose["direction"]:
                shot["reason"] = pb.Direction.Reason.Name(shot["reason"])
            for obstacle in pose["obstacles"]:
                obstacle["shape"] = pb.Obstacle.Shape.Name(obstacle["shape"])
            return pose

        return self._driver.pose(name, lambda pose: where(named(pose)))


def explain(error):
    return pb.Error.Code.Name(error["code"]), error["field"], error["message"]


def feed(driver, name, position, time=None):
    driver.call("send_targets", [(name, position, [], False, [])], [] if time is None else [time])


def set_up_orbit(driver):
    driver.ok("set_target", "hero", "steer", {})
    driver.ok("set_camera", "view", "orbit", ORBIT)


def is_at(position):
    return lambda pose: pose["position"] == approx(position, abs=1e-3)
