"""The built viewer in headless Chromium, on rooms that its scenarios set up."""

import pytest

from processes import PATIENCE, PROGRAM
from web_scenarios import bundle, play, scenario_names


@pytest.mark.usefixtures("_browser")
@pytest.mark.parametrize("name", scenario_names("viewer.ts"))
def test_scenario(name, tmp_path):
    play(bundle("viewer.ts", tmp_path), name, "serve", patience=8 * PATIENCE)


def test_the_bundled_libraries_keep_their_notices():
    notices = (PROGRAM.parent / "web" / "licenses.txt").read_text()

    for holder in ("three.js authors", "Buf Technologies", "Google Inc."):
        assert holder in notices
