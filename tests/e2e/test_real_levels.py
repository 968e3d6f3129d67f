"""Movers in a third-party level, checked against its triangles by brute force."""

import numpy as np

from processes import run

WALKERS = 6
WAIST = np.array([0, 1, 0])


def obj_triangles(path):
    rows = [line.split() for line in path.read_text().splitlines()]
    vertices = np.array([row[1:4] for row in rows if row[:1] == ["v"]], dtype=float)
    faces = [[int(word.split("/")[0]) - 1 for word in row[1:]] for row in rows if row[:1] == ["f"]]
    return vertices[[[f[0], f[n], f[n + 1]] for f in faces for n in range(1, len(f) - 1)]]


def crossing_test(triangles):
    """A function that says whether a line meets any of the triangles (Moller and Trumbore)."""
    low, high = triangles.min(axis=1) - 1e-6, triangles.max(axis=1) + 1e-6

    def crosses(start, end):
        near = ((low <= np.maximum(start, end)) & (high >= np.minimum(start, end))).all(axis=1)
        a, b, c = triangles[near].transpose(1, 0, 2)
        systems = np.stack([b - a, c - a, np.broadcast_to(start - end, a.shape)], axis=2)
        solvable = np.abs(np.linalg.det(systems)) > 1e-14
        u, v, t = np.linalg.solve(systems[solvable], (start - a)[solvable, :, None])[:, :, 0].T
        return ((u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9) & (t >= 0) & (t <= 1)).any()

    return crosses


def test_movers_cross_no_wall_of_the_dungeon_and_end_on_its_floor(real_data, tmp_path):
    level = real_data("levels/dungeon.obj")
    triangles = obj_triangles(level)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    spots = triangles[normals[:, 1] > np.maximum(2, 0.9 * np.linalg.norm(normals, axis=1))].mean(1)
    routes = np.random.default_rng(1).choice(spots, (WALKERS, 4))
    scene = tmp_path / "walks.toml"
    scene.write_text(
        "".join(
            f'[targets.t{n}]\nmover = "path"\nspeed = 6\npoints = {route.tolist()}\n'
            f'[cameras.c{n}]\nrig = "follow"\ntarget = "t{n}"\noffset = {WAIST.tolist()}\n'
            "smoothing = 0\navoid.enabled = false\n"
            for n, route in enumerate(routes)
        )
    )
    flags = ("--level", level, "--duration", 6, "--tick-rate", 20, "--out", "-")
    rows = run("bake", "--scene", scene, *flags).stdout.splitlines()[1:]
    walks = np.loadtxt(rows, delimiter=",", usecols=(2, 3, 4)).reshape(-1, WALKERS, 3)

    crosses = crossing_test(triangles)
    assert any(crosses(route[0] + WAIST, route[1] + WAIST) for route in routes)
    for walk in walks.transpose(1, 0, 2):
        assert np.linalg.norm(walk[-1] - walk[0]) > 1
        assert not any(map(crosses, walk[:-1], walk[1:]))
        assert crosses(walk[-1] - 0.9 * WAIST, walk[-1] - 1.1 * WAIST)
