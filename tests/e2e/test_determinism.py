"""A log verifies bit for bit under every build of the same source.

`./dev determinism` makes the other builds, and names their programs in $CAMRIG_OTHERS.
"""

import os
import re
from pathlib import Path

import pytest

import busy_room
from checks import WITHOUT_FMA
from processes import PROGRAM, run

OTHERS = [Path(path).resolve() for path in os.environ.get("CAMRIG_OTHERS", "").split()]


@pytest.fixture
def fast_yard(tmp_path):
    """The yard at 60 Hz, with any rig that it lacks."""
    scene = busy_room.YARD.read_text().replace("tick_rate = 10", "tick_rate = 60")
    scene = scene.replace("yard.obj", str(busy_room.YARD.with_suffix(".obj")))
    rigs = run("rigs").stdout.partition("Movers")[0]
    for rig in re.findall(r"^  (\w+)", rigs, re.MULTILINE):
        if f'rig = "{rig}"' not in scene:
            scene += f'[cameras.{rig}]\nrig = "{rig}"\ntarget = "hero"\n'
    (tmp_path / "yard.toml").write_text(scene)
    return tmp_path / "yard.toml"


@pytest.mark.parametrize("writer", [PROGRAM, *OTHERS], ids=lambda program: program.parent.name)
def test_every_build_verifies_the_logs_of_this_one_with_and_without_fma(
    writer, fast_yard, tmp_path
):
    logs = busy_room.record(tmp_path, 8, "--rotate-time", 6, scene=fast_yard, program=writer)
    assert len(logs) >= 2  # So that one starts from a checkpoint.
    reports = set()
    for reader in (PROGRAM, *OTHERS):
        for environment in ({}, WITHOUT_FMA):
            verified = run("replay", "verify", *logs, env=environment, program=reader)
            assert verified.returncode == 0, f"{reader}: {verified.stderr}"
            reports.add(verified.stdout)
    (report,) = reports
    # Anything that was not checked would have a line of its own.
    assert len(report.splitlines()) == len(logs), report
    ticks, poses = map(int, re.search(r"(\d+) ticks.* (\d+) poses", report).groups())
    assert poses > 0.9 * ticks * fast_yard.read_text().count("[cameras.")
