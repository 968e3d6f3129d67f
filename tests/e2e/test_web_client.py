"""The TypeScript client under Node, against a real server."""

import math
import subprocess

import pytest
from pytest import approx

from processes import PATIENCE
from sampler_vectors import VECTORS, check_samples
from web_scenarios import PACKAGE, bundle, node_environment, play, scenario_names

SOURCES = ("client.ts", "directing.ts")


def output_of(*command):
    return subprocess.check_output(command, env=node_environment(), text=True, timeout=PATIENCE)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    return {source: bundle(source, folder) for source in SOURCES}


@pytest.mark.parametrize(
    ("source", "name"), [(source, name) for source in SOURCES for name in scenario_names(source)]
)
def test_scenario(scripts, source, name):
    play(scripts[source], name, "serve")


def test_the_sampler_agrees_with_the_vectors(tmp_path):
    lines = output_of("node", bundle("sample.ts", tmp_path), VECTORS).splitlines()
    check_samples(lines)


def test_the_example_chases_its_car(server):
    url = f"ws://{server.address}/ws"

    output = output_of("npm", "--prefix", PACKAGE, "run", "--silent", "example", "--", url, "3")

    lines = output.splitlines()
    assert len(set(lines)) > 1
    # The car keeps 20 m from the origin, and the camera about 6 m from the car.
    for x, _, z in (map(float, line.split()) for line in lines):
        assert math.hypot(x, z) == approx(20, abs=6.5)
