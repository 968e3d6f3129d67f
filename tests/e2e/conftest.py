"""Fixtures that start real processes and open real sockets, and end them after the test.

The program under test is $CAMRIG, or else build/camrig.
"""

import os
import shutil
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from binary_client import BinaryClient
from certificates import Authority
from cpp_driver import CONNECTED, Driver
from exhaustion import cap, size_of
from installation import BUILD, build_cpp_programs, install_and_move
from json_client import JsonClient
from make_vectors import vectors_text
from processes import PROGRAM, REPOSITORY, Process, Server
from relays import Deployment
from replay_scenarios import bake_log
from served_replays import playback_case, record_instant_replay
from tables import write_track
from tokens import TOKENS, write_tokens


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def spawn(cleanup):
    """spawn(ARGUMENT...) starts camrig in the background."""

    def start(*arguments):
        process = Process(*arguments)
        cleanup.callback(process.kill)
        return process

    return start


@pytest.fixture
def serve(cleanup):
    """serve([SCENE...] ["--record", DIR]) starts a server, which must end with status 0."""

    def start(*arguments, command="serve", env=None):
        server = Server(command, *arguments, env=env)
        cleanup.callback(server.stop)
        return server

    return start


@pytest.fixture
def server(serve):
    """A server with no scene."""
    return serve()


@pytest.fixture
def guarded(serve, tmp_path):
    """guarded(ARGUMENT...) is `serve` with TOKENS, whose file is the server's `token_file`."""

    def start(*arguments, **options):
        token_file = write_tokens(tmp_path / "tokens.toml")
        server = serve(*arguments, "--tokens", token_file, **options)
        server.token_file = token_file
        return server

    return start


@pytest.fixture
def limited(guarded):
    """limited("rooms", 3) is `guarded`, capped in memory and time, and the size of that limit."""

    def start(name, small, *arguments, **caps):
        size, setting = size_of(name, small)
        server = guarded(*setting, *arguments)
        cap(server, **caps)
        return server, size

    return start


@pytest.fixture
def join(connect):
    """join(server, "feeder") is a client that has said hello with that role's token."""

    def join_as(server, role, kind=JsonClient, **hello):
        return connect(server, kind).hello(token=TOKENS[role], **hello)

    return join_as


@pytest.fixture
def _browser(monkeypatch):
    """Tells the scenarios in tests/web where Chromium and camrig are."""
    chromium = shutil.which("chromium")
    assert chromium, "there is no chromium on the PATH"
    monkeypatch.setenv("CHROMIUM", chromium)
    monkeypatch.setenv("CAMRIG", str(PROGRAM))


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    """A certificate authority that nothing else trusts. Its `path` is the CA file for clients."""
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="session")
def certificate(authority):
    """For localhost, 127.0.0.1 and ::1."""
    return authority.issue()


@pytest.fixture
def tls_server(serve, certificate):
    """A server with that certificate. Being on loopback, it takes plain connections too."""
    return serve(*certificate.flags)


@pytest.fixture(scope="session")
def baked_log(tmp_path_factory):
    return bake_log(tmp_path_factory.mktemp("baked"))


@pytest.fixture
def playing(serve, baked_log):
    """A server that plays the log of replay_scenarios.py, paused."""
    return serve("play", baked_log, "--paused", command="replay")


@contextmanager
def client_of(*arguments):
    """A JSON client of a server of its own, for a fixture that outlasts a test."""
    server = Server(*arguments)
    try:
        with closing(JsonClient(server.port)) as client:
            yield client.hello()
    finally:
        server.stop()


@pytest.fixture(scope="session")
def recorded(tmp_path_factory):
    """The log and the frames of a live room that had an instant replay."""
    folder = tmp_path_factory.mktemp("recorded")
    with client_of("serve", "--record", folder) as client:
        return record_instant_replay(client, folder)


@pytest.fixture
def playing_recorded(serve, recorded):
    return serve("play", recorded.log, "--paused", command="replay")


@pytest.fixture(scope="session")
def played_case(baked_log):
    with client_of("replay", "play", baked_log, "--paused") as client:
        return playback_case(client)


@pytest.fixture(scope="session")
def vectors(tmp_path_factory, recorded, played_case):
    """A file of the sampler's vectors, with a real server's replays added."""
    path = tmp_path_factory.mktemp("vectors") / "sampler.json"
    path.write_text(vectors_text(recorded.case, played_case))
    return path


@pytest.fixture
def connect(cleanup):
    """connect(server) opens a raw connection. Follow it with `.hello()`."""

    def open_connection(server, kind=JsonClient, **options):
        client = kind(server.port, **options)
        cleanup.callback(client.close)
        return client

    return open_connection


@pytest.fixture
def client(server, connect):
    """A JSON client in room `main` of `server`."""
    return connect(server).hello()


@pytest.fixture(params=[JsonClient, BinaryClient], ids=["json", "binary"])
def any_client(request, server, connect):
    """A client in each encoding, which has not said hello."""
    return connect(server, request.param)


@pytest.fixture
def real_data():
    """real_data("tracks/race_car.csv") is the path of a third-party file, or skips the test."""
    folder = Path(os.environ.get("CAMRIG_DATA", REPOSITORY.parent / "shared" / "data"))

    def find(name):
        if not (folder / name).exists():
            pytest.skip(f"{name} is not in {folder}; set CAMRIG_DATA to the folder that has it")
        return folder / name

    return find


@pytest.fixture
def track(tmp_path):
    """Half a second of `hero` going along +X at 10 m/s, from 100 s."""
    return write_track(tmp_path / "line.csv", 0.5, start=100, hero=lambda t: (10 * t, 0, 0))


@pytest.fixture
def filming(server, client):
    """A server whose camera `tv` has a pose."""
    client.place("hero", [0, 0, 0])
    client.set_camera("tv", "follow", target="hero", offset=[0, 5, 10], smoothing=0)
    return server


@pytest.fixture
def deployment(cleanup, tmp_path):
    """It has NATS running, and can start origins and relays."""
    made = Deployment(cleanup, tmp_path)
    made.start_nats()
    return made


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that has been moved since."""
    if not (BUILD / "CMakeCache.txt").exists():
        pytest.skip("$CAMRIG is not in a build folder")
    return install_and_move(tmp_path_factory.mktemp("installation"))


@pytest.fixture(scope="session")
def cpp_programs(prefix, tmp_path_factory):
    """The folder of the C++ client's example and driver."""
    return build_cpp_programs(prefix, tmp_path_factory.mktemp("game"))


@pytest.fixture
def driver(cpp_programs, cleanup):
    """A program that calls the C++ client library as it is told."""
    driver = Driver(cpp_programs / "driver")
    cleanup.callback(driver.close)
    return driver


@pytest.fixture(params=[False, True], ids=["tcp", "udp"])
def cpp_game(request, driver, server):
    """A driver whose client is connected to `server`."""
    driver.connect(server.port, udp=request.param)
    assert driver.reach(CONNECTED)["connected"]
    return driver
