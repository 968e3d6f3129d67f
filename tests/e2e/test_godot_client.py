"""The GDScript client, on $CAMRIG_GODOT3 (or godot3-server) and $CAMRIG_GODOT4 (or godot)."""

import json
import math
import os
import shutil
import subprocess

import pytest
from pytest import approx

from processes import PATIENCE, REPOSITORY
from sampler_vectors import check_samples
from test_csharp_client import ClientCases, Puppet

PROGRAMS = {
    3: os.environ.get("CAMRIG_GODOT3", "godot3-server"),
    4: os.environ.get("CAMRIG_GODOT4", "godot"),
}

# Names that a game may well have taken. The client must work beside them.
GAME_CLASSES = ["Controls", "Entry", "Pose", "Request", "Sampler", "State", "Target"]

PUPPET_SCENE = """[gd_scene format=2]
[ext_resource path="res://puppet.gd" type="Script" id=1]
[node name="Puppet" type="Node"]
script = ExtResource(1)
"""

# Godot 4 reads Godot 3's scenes.
EXAMPLE_SCENE = """[gd_scene format=2]
[ext_resource path="res://watch_example.gd" type="Script" id=1]
[ext_resource path="res://orbit_camera_godot{major}.gd" type="Script" id=2]
[node name="Watcher" type="Node"]
script = ExtResource(1)
[node name="Hero" type="Spatial" parent="."]
transform = Transform(2, 0, 0, 0, 3, 0, 0, 0, 2, 10, 1, -5)
[node name="Camera" type="Camera" parent="."]
script = ExtResource(2)
port = {port}
subject_path = NodePath("../Hero")
"""


class Project:
    """A Godot project that holds the client, its examples and the drivers."""

    def __init__(self, major, folder):
        self.major = major
        self.folder = folder
        self.log = folder / "stderr.txt"
        for source in ("client_examples", "tests"):
            shutil.copytree(REPOSITORY / source / "godot", folder, dirs_exist_ok=True)
        self._write_settings()

    def _write_settings(self):
        """Registers the game's own global classes, as each version's editor would."""
        classes = []
        for name in GAME_CLASSES:
            path = "res://" + self.write(f"game_{name}.gd", f"class_name {name}\nextends Node\n")
            entry = {"class": name, "path": path, "base": "Node", "language": "GDScript"}
            classes.append({**entry, "icon": "", "is_abstract": False, "is_tool": False})
        listed = json.dumps(classes)
        settings = f"config_version={self.major + 1}\n_global_script_classes={listed}\n"
        self.write("project.godot", settings)
        (self.folder / ".godot").mkdir()
        self.write(".godot/global_script_class_cache.cfg", f"list={listed}\n")

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def start(self, *arguments, **variables):
        command = [PROGRAMS[self.major], "--headless", "--path", self.folder, *arguments]
        # Godot keeps its logs and caches in the home folder.
        environment = {**os.environ, "HOME": str(self.folder), **variables}
        with self.log.open("w") as log:
            return subprocess.Popen(
                command, env=environment, stdout=subprocess.PIPE, stderr=log, text=True
            )

    def results(self, *arguments):
        """Runs to the end, and returns the lines that the driver marked as its own."""
        with self.start(*arguments) as process:
            try:
                lines = process.communicate(timeout=PATIENCE)[0].splitlines()
            finally:
                process.kill()
        return [line.removeprefix("result ") for line in lines if line.startswith("result ")]


@pytest.fixture(params=PROGRAMS, ids=lambda major: f"godot{major}")
def project(request, tmp_path):
    if request.param == 4 and not shutil.which(PROGRAMS[4]):
        pytest.skip("Debian 12 has no Godot 4; set CAMRIG_GODOT4 to one")
    made = Project(request.param, tmp_path)
    yield made
    # Godot reports a script's errors, and carries on.
    log = made.log.read_text()
    assert "SCRIPT ERROR" not in log, log


class TestGodot(ClientCases):
    @pytest.fixture
    def game(self, project, cleanup):
        def start(port):
            scene = project.write("puppet.tscn", PUPPET_SCENE)
            return cleanup.enter_context(project.start(scene, PUPPET_PORT=str(port)))

        return Puppet(cleanup, start)


def test_the_sampler_agrees_with_the_vectors(project, vectors):
    # As a script, since the two versions have no way of reading a file in common.
    project.write("vectors.gd", f"const TEXT = {json.dumps(vectors.read_text())}\n")
    check_samples(project.results("--script", "sample_vectors.gd"), vectors)


def test_the_example_orbits_its_subject_as_the_mouse_moves(project, server):
    scene = EXAMPLE_SCENE.format(major=project.major, port=server.port)
    (result,) = project.results(project.write("example.tscn", scene))
    position, facing, fov = json.loads(result)
    # A quarter turn to the left, at the rig's default distance, elevation and lens.
    across, up = math.cos(math.radians(20)), math.sin(math.radians(20))
    assert position == approx([10 + 6 * across, 1 + 6 * up, -5], abs=1e-2)
    assert facing == approx([-across, -up, 0], abs=1e-2)
    assert fov == approx(60)
