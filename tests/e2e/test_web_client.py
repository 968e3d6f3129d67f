"""The TypeScript client under Node, against a real server."""

import math
import subprocess

import pytest
from pytest import approx

from processes import PATIENCE
from sampler_vectors import VECTORS, check_samples
from web_scenarios import PACKAGE, bundle, node_environment, play, scenario_names


def output_of(*command):
    return subprocess.check_output(command, env=node_environment(), text=True, timeout=PATIENCE)


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    return bundle("client.ts", tmp_path_factory.mktemp("web"))


@pytest.mark.parametrize("name", scenario_names("client.ts"))
def test_scenario(script, name):
    play(script, name, "serve")


def test_the_sampler_agrees_with_the_vectors(tmp_path):
    lines = output_of("node", bundle("sample.ts", tmp_path), VECTORS).splitlines()
    check_samples(lines, leaving_out=["obstacles"])


def test_the_example_chases_its_car(server):
    url = f"ws://{server.address}/ws"

    output = output_of("npm", "--prefix", PACKAGE, "run", "--silent", "example", "--", url, "3")

    lines = output.splitlines()
    assert len(set(lines)) > 1
    # The car keeps 20 m from the origin, and the camera about 6 m from the car.
    for x, _, z in (map(float, line.split()) for line in lines):
        assert math.hypot(x, z) == approx(20, abs=6.5)
