"""Untidy and broken level files, read by `ctl level` and fetched back from a server."""

import base64
import json
import struct

import numpy as np
import pytest

from processes import failure, run, succeed

SQUARE = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]
TRIANGLE_OBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
# In centimetres with z up: 40 m by 20 m, and a vertex that no face uses.
FLOOR_OBJ = "v 0 0 0\nv 4000 0 0\nv 4000 2000 0\nv 0 2000 0\nv 0 0 900\nf 1 2 3 4\n"
FLOOR_FLAGS = ("--level-scale", 0.01, "--level-frame", "z_up")
FLOOR_SUMMARY = "2 triangles; x 0 to 40, y 0 to 0, z -20 to 0 m, with y up"


@pytest.fixture
def load(server, client, tmp_path):
    """load(NAME, BYTES) gives the file's triangles, each as its corners."""

    def triangles_of(name, content):
        (tmp_path / name).write_bytes(content)
        succeed(server, "ctl", "level", tmp_path / name)
        mesh = client.ask(getLevel={})["levelPart"]["mesh"]
        return np.reshape(mesh["vertices"], (-1, 3))[np.reshape(mesh["triangles"], (-1, 3))]

    return triangles_of


def signed_areas(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 2] / 2


def square_model():
    """A strip of two triangles, with junk between its vertices, and the bytes of its buffer."""
    data = b"".join(struct.pack("<4f", *point, 99) for point in SQUARE)
    data += struct.pack("<I3f", 3, 2, 2, 0)
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
        "bufferViews": [
            {"buffer": 0, "byteLength": 64, "byteStride": 16},
            {"buffer": 0, "byteOffset": 64, "byteLength": 16},
        ],
        "buffers": [{"byteLength": len(data)}],
        "images": [{"uri": "absent.png"}, {"uri": "data:image/png;base64,AAAA"}],
    }
    return model, data


def glb(model, data):
    text = json.dumps(model).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body) + len(data)) + body + data


def test_an_untidy_obj_reads_as_a_tidy_one(load):
    untidy = (
        "\ufeffv 0 0 0 1\r\nmtllib absent.mtl\r\n\r\n\tv  +1 0 0 .5 .5 .5 # red\r\nvt 0 0\r\n"
        "f -2/1/1 \\\r\n -1//1\\ \t\r\n3\r\nv 0 1e0 0\r\nl 1 2\r\nf 1 2\r\nf 1 1 2"
    )
    assert load("A.OBJ", untidy.encode()).tolist() == [SQUARE[:3], [*[SQUARE[0]] * 2, SQUARE[1]]]


def test_a_concave_face_is_covered_exactly_from_whichever_corner_it_starts(load):
    outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (2, 1), (1, 1), (1, 3), (0, 3), (0, 2)]
    count = len(outline)
    text = "".join(f"v {x} {y} 0\n" for x, y in outline)
    for start in range(count):
        text += "f " + " ".join(str(1 + (start + n) % count) for n in range(count)) + "\n"
    areas = signed_areas(load("u.obj", text.encode()))
    assert areas.min() >= 0
    assert areas.sum() == count * 7


def test_strips_fans_strides_and_sparse_accessors(load):
    model, data = square_model()
    assert signed_areas(load("strip.glb", glb(model, data))).tolist() == [0.5, 0.5]
    model["meshes"][0]["primitives"][0]["mode"] = 6
    model["accessors"][0]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": 1, "componentType": 5125},
        "values": {"bufferView": 1, "byteOffset": 4},
    }
    a, b, c, _ = SQUARE
    assert load("fan.glb", glb(model, data)).tolist() == [[b, c, a], [c, [2, 2, 0], a]]


def test_only_the_default_scene_is_read_through_its_nodes_transforms(load, tmp_path):
    model, data = square_model()
    model["scene"] = 1
    model["scenes"].append({"nodes": [1]})
    model["nodes"] += [
        {"children": [2], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1]},
        {"mesh": 0, "scale": [-2, 3, 1], "rotation": [0, 0, 1, 0], "translation": [0, 0, 5]},
    ]
    (tmp_path / "my data.bin").write_bytes(data)
    inline = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    for uri in ("my%20data.bin", inline):
        model["buffers"][0]["uri"] = uri
        first, _ = load("nodes.gltf", json.dumps(model).encode()).tolist()
        assert first == [[10, 0, 5], [10, -3, 5], [12, 0, 5]]


def test_a_broken_file_is_named_with_its_cause(server, tmp_path):
    model, data = square_model()
    points = model["accessors"][0]
    indices = {"bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR"}
    indexed = [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}]
    changes = {
        "KHR_draco_mesh_compression": {"extensionsRequired": ["KHR_draco_mesh_compression"]},
        "its own ancestor": {"nodes": [{"children": [1]}, {"children": [0]}]},
        "mesh 7, but has 1": {"nodes": [{"mesh": 7}]},
        "/nodes/0/scale/1 must be a number, not null": {"nodes": [{"scale": [1, None, 1]}]},
        "/nodes/0/scale must be a list, not 2": {"nodes": [{"mesh": 0, "scale": 2}]},
        "/nodes/1/mesh must be a whole number": {"nodes": [{"mesh": 0}, {"mesh": 0.0}]},
        "run past the end": {"accessors": [points | {"count": 2**60}]},
        "names vertex 3": {"accessors": [points | {"count": 3}, indices], "meshes": indexed},
        "../a.bin' must be": {"buffers": [{"byteLength": 80, "uri": "b/%2e%2e/../a.bin"}]},
        "'file:a.bin' must be": {"buffers": [{"byteLength": 80, "uri": "file:a.bin"}]},
        "'a.bin' is missing": {"buffers": [{"byteLength": 80, "uri": "a.bin"}]},
        "a buffer is empty": {"buffers": [{"byteLength": 0}]},
        "nested more than": {"extras": json.loads("[" * 99 + "]" * 99)},
    }
    cases = [("a.glb", glb(model | change, data), cause) for cause, change in changes.items()]
    cases += [
        ("a.glb", glb(model, data)[:-9], "cut short"),
        ("a.obj", f"{TRIANGLE_OBJ}f 1 2 4".encode(), ":4: a face names vertex 4"),
        ("a.obj", f"{TRIANGLE_OBJ}f 1 2 -4".encode(), ":4: a face names vertex -4"),
        ("a.obj", f"{TRIANGLE_OBJ}f 1 2 \\ 3".encode(), ":4: a face's corners must be vertex"),
        ("a.obj", b"v 0 nan 0", "its y is 'nan'"),
        ("a.obj", TRIANGLE_OBJ.encode(), "no faces"),
        ("a.glb", TRIANGLE_OBJ.encode(), "not glTF, whatever its name says: it starts with 'v 0"),
        ("a.glb", LFS_POINTER, "not glTF, but a Git LFS pointer"),
        ("a.obj", LFS_POINTER, "not OBJ, but a Git LFS pointer"),
        ("a.glb", b"", "not glTF: it is empty"),
        ("a.gltf", b'\xef\xbb\xbf {"asset": {', "cut short or not glTF: parse error"),
        ("a.gltf", "{}".encode("utf-16"), "it is UTF-16"),
        ("a.fbx", b"", "must end in .obj"),
    ]
    for name, content, cause in cases:
        (tmp_path / name).write_bytes(content)
        message = failure(server, "ctl", "level", tmp_path / name)
        assert name in message
        assert cause in message


def test_sparse_accessors_that_share_a_view_are_bounded_in_all(server, tmp_path):
    count, accessors = 100_000, 121
    data = np.arange(count, dtype="<u4").tobytes()
    sparse = {
        "count": count,
        "indices": {"bufferView": 0, "componentType": 5125},
        "values": {"bufferView": 0},
    }
    points = {"componentType": 5121, "type": "VEC3", "count": count, "sparse": sparse}
    primitives = [{"attributes": {"POSITION": n}, "mode": 0} for n in range(accessors)]
    model = square_model()[0] | {
        "accessors": [points] * accessors,
        "meshes": [{"primitives": primitives}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data)}],
    }
    (tmp_path / "a.glb").write_bytes(glb(model, data))
    assert "at most 12000000 elements" in failure(server, "ctl", "level", tmp_path / "a.glb")


@pytest.fixture
def floor(tmp_path):
    (tmp_path / "floor.obj").write_text(FLOOR_OBJ)
    return tmp_path / "floor.obj"


def test_serve_and_ctl_say_how_large_a_level_is(serve, floor, tmp_path):
    server = serve("--level", floor, *FLOOR_FLAGS)
    assert f"floor.obj: {FLOOR_SUMMARY}" in server.stderr.text
    assert FLOOR_SUMMARY in succeed(server, "ctl", "level", floor, *FLOOR_FLAGS).stderr
    scene = tmp_path / "scene.toml"
    scene.write_text('[room]\nlevel = "floor.obj"\nlevel_scale = 0.01\nlevel_frame = "z_up"\n')
    assert f"the level of room 'main': {FLOOR_SUMMARY}" in serve(scene).stderr.text


@pytest.mark.parametrize("command", ["bake", "report"])
def test_tracks_mostly_outside_the_level_are_warned_of(command, floor):
    def remarks(xs, *flags):
        rows = "".join(f"{n / 10},hero,{x},5,-10\n" for n, x in enumerate(xs))
        out = ("--out", "-") if command == "bake" else ()
        arguments = (command, "-", "--rig", "follow", "--level", floor, *out, *flags)
        result = run(*arguments, stdin="time,id,x,y,z\n" + rows)
        assert result.returncode == 0, result.stderr
        return result.stderr

    half_over_it = remarks([39, 40, 42, 43], *FLOOR_FLAGS)
    assert FLOOR_SUMMARY in half_over_it
    assert "warning" not in half_over_it
    assert "75% of the tracks' samples lie outside" in remarks([40, 42, 43, 44], *FLOOR_FLAGS)
    assert "--level-scale and --level-frame" in remarks([20, 21], "--level-scale", 0.01)
