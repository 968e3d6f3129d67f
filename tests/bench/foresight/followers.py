"""Ways to follow a subject. Each gives a path for a `smoothing`, in seconds."""

import io
import json
import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from scipy.linalg import solveh_banded

from tracks import RATE, Points

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[2]
NODE_MODULES = REPOSITORY / "client_examples" / "web" / "node_modules"

Follower = Callable[[float], Points]


def baked(program: Path, subject: Points, foresight: float) -> Follower:
    """A `follow` camera with no offset, through `camrig bake`."""
    table = "time,x,y,z\n" + "".join(
        f"{tick / RATE},{x},{y},{z}\n" for tick, (x, y, z) in enumerate(subject)
    )

    def follow(smoothing: float) -> Points:
        settings = ["offset=[0,0,0]", f"smoothing={smoothing}", f"foresight={foresight}"]
        command = [program, "bake", "-", "--rig", "follow", "--out", "-"]
        command += [f"--set={setting}" for setting in settings]
        bake = subprocess.run(command, input=table, capture_output=True, text=True)
        if bake.returncode != 0:
            raise RuntimeError(bake.stderr)
        poses = np.loadtxt(io.StringIO(bake.stdout), delimiter=",", skiprows=1, usecols=(2, 3, 4))
        if len(poses) != len(subject):
            raise RuntimeError(f"{len(subject)} samples were baked into {len(poses)} poses")
        return poses

    return follow


@contextmanager
def camera_controls(subject: Points, scratch: Path) -> Iterator[Follower]:
    """The orbit centre of npm's camera-controls, with `smoothing` as its `smoothTime`."""
    script = scratch / "camera_controls.cjs"
    esbuild = [NODE_MODULES / ".bin" / "esbuild", HERE / "camera_controls.ts"]
    flags = ["--bundle", "--platform=node", "--log-level=warning", f"--outfile={script}"]
    subprocess.run(esbuild + flags, env={**os.environ, "NODE_PATH": str(NODE_MODULES)}, check=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", script], **pipes) as node:

        def follow(smoothing: float) -> Points:
            request = {"subject": subject.tolist(), "rate": RATE, "smoothTime": smoothing}
            print(json.dumps(request), file=node.stdin, flush=True)
            return np.array(json.loads(node.stdout.readline()))

        yield follow


def optimum(subject: Points) -> Follower:
    """The path c with the least sum of |c - subject|^2 + weight |D c|^2, D a second difference.

    No path with as little acceleration is closer. It solves (I + weight D'D) c = subject.
    """
    rows = np.ones(len(subject) - 2)
    # The diagonal of D'D and the two below it, as sums over the rows (1, -2, 1) of D.
    bands = np.array([np.convolve(rows, band) for band in ([1, 4, 1], [-2, -2, 0], [1, 0, 0])])

    def follow(smoothing: float) -> Points:
        matrix = bands * (smoothing * RATE) ** 4 / 4
        matrix[0] += 1
        return solveh_banded(matrix, subject, lower=True)

    return follow
