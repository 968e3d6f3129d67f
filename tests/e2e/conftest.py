"""Fixtures that start real processes and open real sockets, and end them after the test.

The program under test is $CAMRIG, or else build/camrig.
"""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest

from binary_client import BinaryClient
from json_client import JsonClient
from processes import REPOSITORY, Process, Server
from tables import write_track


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

    def start(*arguments, command="serve"):
        server = Server(command, *arguments)
        cleanup.callback(server.stop)
        return server

    return start


@pytest.fixture
def server(serve):
    """A server with no scene."""
    return serve()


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
