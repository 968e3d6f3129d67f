"""Installs the build, and builds the programs of tests/cpp_client against that installation."""

import re
import subprocess

from processes import PROGRAM, REPOSITORY

BUILD = PROGRAM.parent


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install_and_move(folder):
    output_of("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def build_cpp_programs(prefix, folder):
    # A library that was built with a sanitizer needs it in the program too.
    cache = (BUILD / "CMakeCache.txt").read_text()
    same = re.findall(r"^CMAKE_CXX_(?:COMPILER|FLAGS):.*", cache, re.MULTILINE)
    settings = [f"-D{setting}" for setting in (*same, f"CMAKE_PREFIX_PATH={prefix}")]
    output_of("cmake", "-S", REPOSITORY / "tests/cpp_client", "-B", folder, "-GNinja", *settings)
    output_of("cmake", "--build", folder, "--parallel", "2")
    return folder
