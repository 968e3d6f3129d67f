"""The built viewer in headless Chromium, against `camrig demo` where a scenario names that."""

import shutil

import pytest

from processes import PATIENCE, PROGRAM
from web_scenarios import bundle, play, scenario_names


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    return bundle("viewer.ts", tmp_path_factory.mktemp("web"))


@pytest.mark.parametrize("name", scenario_names("viewer.ts"))
def test_scenario(script, name, monkeypatch):
    chromium = shutil.which("chromium")
    assert chromium, "there is no chromium on the PATH"
    monkeypatch.setenv("CHROMIUM", chromium)
    monkeypatch.setenv("CAMRIG", str(PROGRAM))
    play(script, name, "demo" if "the demo" in name else "serve", patience=8 * PATIENCE)


def test_the_bundled_libraries_keep_their_notices():
    notices = (PROGRAM.parent / "web" / "licenses.txt").read_text()

    for holder in ("three.js authors", "Buf Technologies", "Google Inc."):
        assert holder in notices
