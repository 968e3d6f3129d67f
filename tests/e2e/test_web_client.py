"""The TypeScript client under Node, against a real server."""

import math
import subprocess

import pytest
from pytest import approx

from processes import PATIENCE
from sampler_vectors import check_samples
from tokens import write_tokens
from web_scenarios import (
    PACKAGE,
    ObedientRelay,
    bundle,
    node_environment,
    obey,
    play,
    scenario_names,
)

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


@pytest.mark.parametrize("name", scenario_names("replaying.ts"))
def test_replay_scenario(name, tmp_path):
    script = bundle("replaying.ts", tmp_path)
    play(script, name, "serve", "--record", tmp_path / "logs", "--record-on-request")


@pytest.mark.parametrize("name", scenario_names("access.ts"))
def test_access_scenario(name, tmp_path, certificate, authority, monkeypatch):
    monkeypatch.setenv("CAMRIG_TLS_CA", str(authority.path))
    play(
        *(bundle("access.ts", tmp_path), name, "serve", "--host", "::1", *certificate.flags),
        *("--tokens", write_tokens(tmp_path / "tokens.toml"), "--limit=idle_time=1.5"),
        *("--spectator-delay=0.25", "--spectator-cameras=1"),
        *("--record", tmp_path / "logs", "--resume"),
    )


@pytest.mark.parametrize("name", scenario_names("relayed.ts"))
def test_relay_scenario(name, tmp_path, deployment):
    obey(bundle("relayed.ts", tmp_path), name, ObedientRelay(deployment))


def test_the_sampler_agrees_with_the_vectors(tmp_path, vectors):
    lines = output_of("node", bundle("sample.ts", tmp_path), vectors).splitlines()
    check_samples(lines, vectors)


def test_the_example_chases_its_car(server):
    url = f"ws://{server.address}/ws"

    output = output_of("npm", "--prefix", PACKAGE, "run", "--silent", "example", "--", url, "3")

    lines = output.splitlines()
    assert len(set(lines)) > 1
    # The car keeps 20 m from the origin, and the camera about 6 m from the car.
    for x, _, z in (map(float, line.split()) for line in lines):
        assert math.hypot(x, z) == approx(20, abs=6.5)
