"""What is made from the parameter tables, and the example scenes."""

import math
import re

import pytest

from processes import REPOSITORY, run

RIGS = ["first_person", "follow", "chase", "boom", "orbit", "turntable", "viewer", "fly", "head"]
RIGS += ["tripod", "group", "rail", "keyframes", "director"]
MOVERS = ["steer", "path"]
SCENES = REPOSITORY / "client_examples" / "scenes"


def test_rigs_lists_every_rig_and_mover():
    assert re.findall(r"^  (\w+)", run("rigs").stdout, re.MULTILINE) == RIGS + MOVERS


def test_a_rig_is_explained_in_the_frame_asked_for():
    assert re.search(r"distance +600 cm", run("rigs", "chase", "--frame", "unreal").stdout)


def test_the_reference_page_is_up_to_date():
    page = (REPOSITORY / "docs" / "reference.md").read_text()
    assert page == run("rigs", "--markdown").stdout, (
        "run: build/camrig rigs --markdown > docs/reference.md"
    )


def test_every_rig_has_an_example_scene():
    assert sorted(path.stem for path in SCENES.glob("*.toml")) == sorted(
        [*RIGS, "public", "studio"]
    )


def test_the_public_scene_has_a_camera_for_spectators(serve, connect):
    spectator = connect(serve(SCENES / "public.toml", "--anonymous=spectator")).hello()

    assert [camera["name"] for camera in spectator.describe()["cameras"]] == ["director"]


@pytest.mark.parametrize("rig", RIGS)
def test_an_example_scene_runs_live_and_in_a_bake_alike(rig, serve, connect):
    scene = SCENES / f"{rig}.toml"
    client = connect(serve(scene)).hello()
    cameras = client.describe()["cameras"]
    assert {camera["name"]: camera["rig"] for camera in cameras}[rig] == rig
    client.ok(subscribe={"cameras": [rig]})
    pose = client.pose(lambda pose: pose["time"] >= 0)

    baked = run("bake", "--scene", scene, "--duration", math.ceil(pose["time"]) + 1, "--out", "-")
    rows = [line.split(",") for line in baked.stdout.splitlines()[1:]]
    (row,) = [r for r in rows if r[1] == rig and abs(float(r[0]) - pose["time"]) < 1e-4]
    assert [float(cell) for cell in row[2:9]] == pytest.approx(
        pose["position"] + pose["orientation"], abs=1e-5
    )
