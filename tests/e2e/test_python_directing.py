"""The Python client's events, takes, scenery, replay and relays, against a real server."""

import time
from collections import deque

import pytest
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

import camrig
from client_scenarios import check_all, check_relay, corners_of, large_level, level_on
from loopback_proxy import LoopbackProxy
from processes import PATIENCE
from replay_scenarios import check_clocks, check_instant_replay, check_playback, check_recording


def as_json(error):
    return {"code": error.code.name, "field": error.field}


class Game:
    """As client_scenarios.py takes it."""

    def __init__(self, client, told=(False,)):
        self._client = client
        self._errors = deque()
        self._told = told
        self._special = {
            "set_camera": lambda name, rig, params: client.set_camera(name, rig, **params),
            "take": lambda name, **rest: client.take(name, **rest),
            "subscribe": lambda cameras, **rest: client.subscribe(*cameras, **rest),
            "send_targets": lambda updates: client.send_targets(
                camrig.TargetUpdate(**update) for update in updates
            ),
            "set_obstacle": lambda obstacle, **rest: client.set_obstacle(
                camrig.Obstacle(**obstacle), **rest
            ),
        }

    def ask(self, method, **arguments):
        try:
            answer = self._special.get(method, getattr(self._client, method))(**arguments)
        except camrig.ServerError as error:
            return as_json(error)
        except ValueError as error:
            return {"code": "INVALID_ARGUMENT", "field": str(error).split()[0]}
        if isinstance(answer, Message):
            return MessageToDict(answer, including_default_value_fields=True)
        return None

    def call(self, method, **arguments):
        if error := self.ask(method, **arguments):
            self._errors.append(error)

    def stream(self):
        client = self._client
        client.poll()
        cause = client.stale_cause
        return {"id": client.id, "stale": client.stale, "cause": cause, "told": self._told[-1]}

    def next(self, _kind):
        deadline = time.monotonic() + PATIENCE
        while not self._errors:
            assert time.monotonic() < deadline
            self.call("poll", timeout=0.1)
        return self._errors.popleft()

    def pose(self, where, name):
        deadline = time.monotonic() + PATIENCE
        while True:
            self._client.poll(0.1)
            sample = self._client.sample(name)
            if sample and where(pose := self._as_json(sample)):
                return pose
            assert time.monotonic() < deadline, sample

    @staticmethod
    def _as_json(sample):
        absent = {"direction": None, "obstacles": [], "time": 0, "rate": 0, "replay": False}
        return absent | MessageToDict(sample.pose) | {"extrapolated": sample.extrapolated}


def test_it_directs_and_sets_the_scene(server, client):
    with camrig.connect(port=server.port, udp=True, timeout=PATIENCE) as library:
        check_all(Game(library), client)


def test_it_outlasts_a_relays_stale_stream(deployment, cleanup):
    def join(relay):
        told = [False]
        library = camrig.connect(
            port=relay.port, udp=True, timeout=PATIENCE, on_stale=lambda _, now: told.append(now)
        )
        return Game(cleanup.enter_context(library), told)

    check_relay(deployment, join)


def test_events_and_obstacles_never_go_by_udp(server, client):
    with LoopbackProxy(server) as proxy:
        port = int(proxy.address.split(":")[1])
        with camrig.connect(port=port, udp=True, timeout=PATIENCE) as library:
            library.send_event("unlosable")
            library.set_obstacle(camrig.Obstacle(name="unlosable", shape="SPHERE", radius=1))
            assert len(library.describe().obstacles) == 1
            library.ping()
        assert proxy.datagrams
        assert not any(b"unlosable" in datagram for datagram in proxy.datagrams)


def test_a_level_that_was_broken_off_leaves_nothing_in_the_next(server, client):
    vertices, triangles = large_level()
    with camrig.connect(port=server.port, timeout=PATIENCE) as library:
        with pytest.raises(ValueError, match="north"):
            library.set_level([*vertices[:-1], ["north", 0, 0]], triangles)
        with pytest.raises(ValueError, match="triangles must be a sequence of three"):
            library.set_level(vertices, [0, 1, 2])

        library.set_level(vertices, triangles[:2])

    assert level_on(client) == corners_of(vertices, triangles[:2])


def test_it_replays_and_records(serve, connect, tmp_path):
    server = serve("--record", tmp_path, "--record-on-request")
    with camrig.connect(port=server.port, udp=True, timeout=PATIENCE) as library:
        check_instant_replay(Game(library), connect(server).hello())
        check_recording(Game(library), tmp_path)


def test_it_controls_a_played_log(playing, connect):
    with camrig.connect(port=playing.port, timeout=PATIENCE) as library:
        check_playback(Game(library), connect(playing).hello())


def test_a_recorded_log_has_its_clocks(playing_recorded, recorded):
    with camrig.connect(port=playing_recorded.port, timeout=PATIENCE) as library:
        check_clocks(Game(library), recorded)
