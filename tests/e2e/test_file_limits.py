"""Limits on files and options, each tried at ten times its size under a cap on memory and time."""

import json
import math
import os
import re
import struct

import pytest

from damage import CHUNK, MAGIC, RECORD
from exhaustion import FULL_SIZE, GIB, KIB, MIB
from processes import PATIENCE, PROGRAM, run
from tables import write_track

slow = pytest.mark.skipif(not FULL_SIZE, reason="it takes long, so `./dev soak` runs it")

HEADER = "time,x,y,z\n"
SERVE = ["serve", "--port", 0]
FILM = ["--rig", "follow", "--out", "out.csv"]
BAKE = ["bake", "track.csv", *FILM]


@pytest.fixture
def refusal(tmp_path):
    """refusal(ARGUMENT...) is what camrig says as it fails, in a folder that has track.csv."""
    write_track(tmp_path / "track.csv", 1, hero=lambda t: (t, 0, 0))

    def of(*arguments, memory=256 * MIB, seconds=5):
        caps = [f"--data={memory}", f"--cpu={seconds}"]
        result = run(
            *caps,
            PROGRAM,
            *arguments,
            program="prlimit",
            cwd=tmp_path,
            timeout=PATIENCE + 5 * seconds,
        )
        assert result.returncode in (1, 2), result.stderr
        assert not list(tmp_path.glob("out.*"))
        return result.stdout + result.stderr

    return of


@pytest.mark.parametrize(
    ("name", "size", "command"),
    [
        ("a.toml", 8 * MIB, SERVE),
        ("a.toml", 4 * MIB, [*SERVE, "--tokens"]),
        ("a.pem", 4 * MIB, [*SERVE, "--tls-key", "a.pem", "--tls-cert"]),
        ("a.pem", 4 * MIB, ["ctl", "list", "--server", "tls://127.0.0.1:{port}", "--tls-ca"]),
        ("a.obj", GIB, [*SERVE, "--level"]),
        ("a.glb", GIB, [*SERVE, "--level"]),
        ("a.csv", 4 * GIB, ["bake", *FILM]),
        ("a.csv", 4 * GIB, [*BAKE, "--events"]),
        ("a.csv", 4 * GIB, [*BAKE, "--inputs"]),
    ],
)
def test_the_size_of_a_file(refusal, server, tmp_path, name, size, command):
    (tmp_path / name).touch()
    os.truncate(tmp_path / name, 10 * size)  # A hole, which takes no room on the disk.
    arguments = [str(word).format(port=server.port) for word in command]

    assert f"limit of {size // MIB} MiB" in refusal(*arguments, name)


def star(corners):
    turns = (2 * math.pi * number / corners for number in range(corners))
    points = ((1 + n % 2, turn) for n, turn in enumerate(turns))
    vertices = "".join(f"v {r * math.cos(turn)} 0 {r * math.sin(turn)}\n" for r, turn in points)
    return f"{vertices}f {' '.join(str(number + 1) for number in range(corners))}\n"


def sparse_model(accessors):
    """Each accessor replaces 100,000 elements."""
    count = 100_000
    indices = {"bufferView": 0, "componentType": 5125}
    sparse = {"count": count, "indices": indices, "values": {"bufferView": 0}}
    points = {"componentType": 5121, "type": "VEC3", "count": count, "sparse": sparse}
    primitives = [{"attributes": {"POSITION": n}, "mode": 0} for n in range(accessors)]
    return {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
        "accessors": [points] * accessors,
        "meshes": [{"primitives": primitives}],
        "bufferViews": [{"buffer": 0, "byteLength": 4 * count}],
        "buffers": [{"byteLength": 4 * count, "uri": "a.bin"}],
    }


def tokens(count, length=16):
    return "".join(f'{n} = {{role = "feeder", token = "{n:0{length}}"}}\n' for n in range(count))


LEVEL = [*SERVE, "--level"]
TRACKS = ["bake", *FILM]
CONTENTS = {
    "scene nesting": ("a.toml", lambda: f"a = {'[' * 160}{']' * 160}", SERVE, "16"),
    "tokens": ("a.toml", lambda: tokens(40960), [*SERVE, "--tokens"], "over 4096 tokens"),
    "a token": ("a.toml", lambda: tokens(1, 5120), [*SERVE, "--tokens"], "512"),
    "corners": ("a.obj", lambda: star(40960), LEVEL, "4096"),
    "glTF nesting": ("a.gltf", lambda: '{"a":' * 640 + "1" + "}" * 640, LEVEL, "than 64 deep"),
    "row": ("a.csv", lambda: HEADER + "0" * 10 * MIB, TRACKS, "limit of 1048576 bytes"),
    "columns": ("a.csv", lambda: HEADER + "0," * 163840, TRACKS, "limit of 16384 cells"),
    "header": ("a.csv", lambda: "title\n" * 2560 + HEADER + "0,0,0,0\n", TRACKS, "256"),
    "coordinate": ("a.csv", lambda: HEADER + "0,1e10,0,0\n", TRACKS, "1e+09"),
    "hours": ("a.csv", lambda: f"{HEADER}0,0,0,0\n{480 * 3600},0,0,0\n", TRACKS, "48 hours"),
}
LONG_CONTENTS = {
    "triangles": ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\n", "f 1 2 3\n", 4 * 10**6, LEVEL),
    "vertices": ("a.obj", "", "v 0 0 0\n", 12 * 10**6, LEVEL),
    "events": ("a.csv", "time,kind\n", "0,a\n", 10**6, [*BAKE, "--events"]),
    # Ten times this many would not fit a file.
    "rows": ("a.csv", HEADER, "0,,,\n", 10**8, TRACKS),
}


@pytest.mark.parametrize("case", CONTENTS)
def test_what_a_file_holds(refusal, tmp_path, case):
    name, contents, command, words = CONTENTS[case]
    (tmp_path / name).write_text(contents())

    assert words in refusal(*command, name)


@slow
@pytest.mark.parametrize("case", LONG_CONTENTS)
def test_the_lines_of_a_long_file(refusal, tmp_path, cleanup, case):
    name, head, line, size, command = LONG_CONTENTS[case]
    cleanup.callback((tmp_path / name).unlink)
    with (tmp_path / name).open("w") as file:
        file.write(head)
        file.writelines([line * (size // 100)] * (110 if case == "rows" else 1000))

    assert f"{size} {case}" in refusal(*command, name, memory=2 * GIB, seconds=120)


def test_sparse_elements(refusal, tmp_path):
    (tmp_path / "a.bin").write_bytes(b"".join(n.to_bytes(4, "little") for n in range(100_000)))
    (tmp_path / "a.gltf").write_text(json.dumps(sparse_model(1200)))

    assert "at most 12000000 elements" in refusal(*LEVEL, "a.gltf")


@pytest.mark.parametrize(("files", "size"), [pytest.param(40960, 0, marks=slow), (1, 640 * MIB)])
def test_the_viewers_folder(refusal, tmp_path, files, size):
    (tmp_path / "web").mkdir()
    for name in ["index.html", *(f"{number}.js" for number in range(1, files))]:
        (tmp_path / "web" / name).touch()
    os.truncate(tmp_path / "web" / "index.html", size)

    assert "4096 files" in refusal(*SERVE, "--web", "web")


def record(opcode, body):
    return RECORD.pack(opcode, len(body)) + body


CHANNEL = 4
LOG_RECORDS = {
    "record": (RECORD.pack(CHUNK, 640 * MIB), 64 * MIB),
    "chunk": (record(CHUNK, struct.pack("<QQQII4sQ", 0, 0, 640 * MIB, 0, 4, b"zstd", 0)), 64 * MIB),
    "topic": (record(CHANNEL, struct.pack("<HHI10240sII", 99, 0, 10240, b"t", 0, 0)), KIB),
}


@pytest.mark.parametrize("case", LOG_RECORDS)
def test_a_part_of_a_log(refusal, baked_log, tmp_path, case):
    inserted, size = LOG_RECORDS[case]
    log = baked_log.read_bytes()
    after_header = len(MAGIC) + RECORD.size + RECORD.unpack_from(log, len(MAGIC))[1]
    (tmp_path / "a.mcap").write_bytes(log[:after_header] + inserted + log[after_header:])

    assert re.search(rf"a {case} .* the limit is {size}\b", refusal("replay", "verify", "a.mcap"))


TO_GLTF = ["bake", "track.csv", "--rig", "follow", "--out", "out.glb"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ([*BAKE, "--tick-rate", 10_000], "1000"),
        ([*BAKE, "--fps", 100_000], "10000"),
        ([*BAKE, "--duration", 480 * 3600], "172800"),
        ([*BAKE, "--duration", 48 * 3600, "--fps", 10_000], "200000000"),
        ([*TO_GLTF, "--duration", 16_000, "--fps", 10_000], "16000000"),
        (["report", "track.csv", "--rig", "follow", "--duration", 480 * 3600], "172800"),
        (["replay", "reshoot", "a.mcap", "--out", "out.csv", "--fps", 100_000], "10000"),
        ([*SERVE, "--history", 18_000], "1800"),
        ([*SERVE, "--spectator-delay", 3000], "300"),
        ([*SERVE, "--spectator-cameras", 160], "16"),
    ],
)
def test_an_option(refusal, command, words):
    assert re.search(rf"(?<![\d.]){re.escape(words)}(?![\d.]\d|\d)", refusal(*command))


@pytest.mark.parametrize("speed", [0.0001, 10_000])
def test_the_speed_of_a_feed(refusal, server, speed):
    said = refusal("feed", "track.csv", "--server", server.address, "--speed", speed)

    assert "from 0.001 to 1000" in said
