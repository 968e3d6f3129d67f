"""The built viewer in headless Chromium: replays, logs, tokens, roles and relays."""

import pytest

from processes import PATIENCE
from tokens import write_tokens
from web_scenarios import ObedientRelay, bundle, obey, play, scenario_names

pytestmark = pytest.mark.usefixtures("_browser")


@pytest.mark.parametrize("name", scenario_names("timeline.ts"))
def test_replay_scenario(name, tmp_path):
    # On a busy machine the scenario outlasts the usual history.
    recording = ("--record", tmp_path / "logs", "--record-on-request", "--history", 600)
    play(bundle("timeline.ts", tmp_path), name, "serve", *recording, patience=4 * PATIENCE)


@pytest.mark.parametrize("name", scenario_names("spectating.ts"))
def test_spectator_scenario(name, tmp_path):
    tokens = write_tokens(tmp_path / "tokens.toml")
    flags = ("--tokens", tokens, "--spectator-delay=0.5", "--spectator-cameras=1")
    flags += ("--record", tmp_path / "logs", "--resume")
    play(bundle("spectating.ts", tmp_path), name, "serve", *flags, patience=4 * PATIENCE)


@pytest.mark.parametrize("name", scenario_names("relayed-viewer.ts"))
def test_relay_scenario(name, tmp_path, deployment):
    tokens = ("--tokens", write_tokens(tmp_path / "tokens.toml"))
    relay = ObedientRelay(deployment, (*tokens, "--spectator-delay=0.5"), tokens)
    obey(bundle("relayed-viewer.ts", tmp_path), name, relay, patience=4 * PATIENCE)
