"""The built viewer in headless Chromium, against `camrig demo`."""

import pytest

from processes import PATIENCE
from web_scenarios import bundle, play, scenario_names


@pytest.mark.usefixtures("_browser")
@pytest.mark.parametrize("name", scenario_names("demo.ts"))
def test_scenario(name, tmp_path):
    play(bundle("demo.ts", tmp_path), name, "demo", patience=8 * PATIENCE)
