"""The Python client and its examples, against a real server."""

import importlib.util
import math
import random
import shutil
import subprocess
import sys
import time
from itertools import islice

import pytest
from pytest import approx

import camrig
from camrig._udp import seal
from camrig.v1 import camrig_pb2 as pb
from loopback_proxy import LoopbackProxy
from processes import PATIENCE, REPOSITORY

FOLDER = REPOSITORY / "client_examples" / "python"
REGENERATE = "protoc -I proto --python_out={0} --pyi_out={0} camrig/v1/camrig.proto"


class BadNetwork(LoopbackProxy):
    """Passes each datagram, in either direction, to `mangle`, which returns those to deliver."""

    def __init__(self, server, mangle):
        self._mangle = mangle
        super().__init__(server)
        self.port = int(self.address.split(":")[1])

    def _pass_datagram(self, datagram, sender):
        for delivered in self._mangle(datagram, sender == self._server):
            super()._pass_datagram(delivered, sender)


class QuarterLost:
    def __init__(self):
        self.lost = 0
        self._chance = {False: random.Random(1), True: random.Random(2)}

    def __call__(self, datagram, from_server):
        if self._chance[from_server].random() >= 0.25:
            return [datagram]
        self.lost += 1
        return []


@pytest.fixture(params=[False, True], ids=["tcp", "udp"])
def python_client(request, server):
    with camrig.connect(port=server.port, udp=request.param, timeout=PATIENCE) as client:
        yield client


def python(*arguments, **options):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=2 * PATIENCE,
        check=False,
        **options,
    )


def wait_for_pose(client, where):
    deadline = time.monotonic() + PATIENCE
    for frame in client.frames(PATIENCE):
        if where(frame.poses[0]):
            break
        assert time.monotonic() < deadline, frame
    return frame.poses[0]


def test_the_generated_messages_are_up_to_date(tmp_path):
    version = subprocess.check_output(["protoc", "--version"], text=True)
    if " 3.21." not in version:
        pytest.skip(f"the messages are generated with protoc 3.21, and this is {version}")

    subprocess.run(REGENERATE.format(tmp_path).split(), cwd=REPOSITORY, check=True)

    for name in ("camrig/v1/camrig_pb2.py", "camrig/v1/camrig_pb2.pyi"):
        fresh = (tmp_path / name).read_text() == (FOLDER / name).read_text()
        assert fresh, f"{name} is stale. Run: {REGENERATE.format('client_examples/python')}"


def test_the_error_codes_are_those_of_the_schema():
    assert {code.name: code.value for code in camrig.ErrorCode} == dict(pb.Error.Code.items())
    assert camrig.ServerError(pb.Error(code=99)).code is camrig.ErrorCode.UNKNOWN


def test_pip_installs_the_package_with_its_types(tmp_path):
    for tool in ("pip", "setuptools", "wheel"):
        if not importlib.util.find_spec(tool):
            pytest.skip(f"{tool} is not installed")
    source = shutil.copytree(FOLDER, tmp_path / "source")
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]

    installed = python("-m", "pip", "install", *offline, "--target", tmp_path / "site", source)

    assert installed.returncode == 0, installed.stderr
    imported = python("-c", "import camrig; print(camrig.__file__)", cwd=tmp_path / "site")
    assert imported.stdout.startswith(str(tmp_path / "site")), imported.stderr
    assert (tmp_path / "site/camrig/py.typed").exists()
    assert (tmp_path / "site/camrig/v1/camrig_pb2.pyi").exists()


def test_the_worked_datagram_in_the_manual_is_what_the_client_sends():
    attach = pb.ClientMessage(attach=pb.Attach()).SerializeToString()

    datagram = seal(bytes(range(32)), client=7, sequence=1, message=attach)

    manual = "".join((REPOSITORY / "docs" / "protocol.md").read_text().split())
    assert datagram.hex() in manual


def test_cameras_and_movers_are_made_described_and_removed(python_client):
    python_client.set_target("npc", "path", points=[(0, 0, 0), (0, 0, -9)])
    python_client.set_camera("tv", "follow", target="npc", offset=(0, 5, 10), lens={"fov": 40})
    python_client.set_camera("tv", offset=None)

    room = python_client.describe()
    assert dict(room.cameras[0].params.items()) == {"target": "npc", "lens.fov": 40}
    assert (room.targets[0].name, room.targets[0].mover) == ("npc", "path")

    python_client.remove_camera("tv")
    python_client.remove_target("npc")
    room = python_client.describe(skip_catalogue=True)
    assert not [*room.cameras, *room.targets, *room.rigs]


def test_connect_passes_on_the_room_its_rate_and_the_frame(server, connect):
    with camrig.connect(port=server.port, room="other", tick_rate=25, frame="unity") as client:
        client.send_targets([camrig.TargetUpdate(name="car", position=(1, 2, 3))])
        client.ping()
        assert client.tick_rate == 25

    (car,) = connect(server).hello(room="other").describe()["targets"]
    assert car["position"] == [1, 2, -3]


def test_a_crowd_too_large_for_one_datagram_arrives_whole(python_client):
    crowd = {f"{number:03}".ljust(number % 120, "x"): [number, 1, 2] for number in range(200)}

    python_client.send_targets(
        (camrig.TargetUpdate(name=name, position=at) for name, at in crowd.items()), time=3
    )

    python_client.ping()
    targets = python_client.describe().targets
    assert {target.name: list(target.position) for target in targets} == crowd


def test_a_refused_request_raises_and_leaves_the_client_usable(python_client):
    with pytest.raises(camrig.ServerError, match="did you mean 'distance'") as refusal:
        python_client.set_camera("tv", "chase", target="car", distnace=4)

    assert refusal.value.code is camrig.ErrorCode.INVALID_ARGUMENT
    assert refusal.value.field == "distnace"
    assert not python_client.describe().cameras


@pytest.mark.parametrize(
    ("name", "x", "field"),
    [("car", math.nan, "position"), ("n" * 2000, 0, "name")],
    ids=["nan", "larger than a datagram"],
)
def test_an_error_that_answers_no_request_is_raised_all_the_same(python_client, name, x, field):
    def send_and_poll():
        python_client.send_targets([camrig.TargetUpdate(name=name, position=(x, 0, 0))])
        python_client.describe()
        python_client.poll(PATIENCE)

    with pytest.raises(camrig.ServerError) as refusal:
        send_and_poll()

    assert refusal.value.field == field
    assert python_client.poll() == []


def test_frames_gives_up_after_its_timeout(python_client):
    with pytest.raises(TimeoutError):
        next(python_client.frames(timeout=0.01))


def test_a_ping_tells_a_room_time_after_the_last_tick(python_client):
    tick = python_client.describe().tick

    latency = python_client.ping()

    assert 0 < latency.round_trip < PATIENCE
    assert tick / 60 < latency.room_time < tick / 60 + PATIENCE


def test_controls_add_up_and_survive_a_bad_number(python_client):
    python_client.set_camera("tv", "viewer", distance=8, azimuth=0, elevation=0, smoothing=0)
    python_client.subscribe("tv")
    controls = python_client.controls(camera="tv")

    for _ in range(3):
        python_client.controls(camera="tv").look(yaw=30)
        controls.zoom(1 / 3)
        controls.send()
    with pytest.raises(ValueError, match="yaw"):
        controls.look(yaw=math.nan)
    controls.send()

    pose = wait_for_pose(
        python_client,
        lambda pose: (
            pose.input_sequence == 4 and list(pose.position) == approx([4, 0, 0], abs=0.01)
        ),
    )
    assert pose.driver == python_client.id


def test_a_batch_that_is_overtaken_is_dropped_whole(server):
    batches = []

    def swap(datagram, from_server):
        if not from_server or not pb.ServerMessage.FromString(datagram).HasField("frame"):
            return [datagram]
        batches.append(datagram)
        if len(batches) == 4:
            return [datagram, batches[2]]
        return [] if len(batches) == 3 else [datagram]

    with BadNetwork(server, swap) as network, camrig.connect(port=network.port, udp=True) as client:
        client.set_camera("tv", "fly")
        client.subscribe("tv", batch_time=0.05)
        ticks = [frame.tick for frame in islice(client.frames(PATIENCE), 18)]

    del batches[2]
    kept = [pb.ServerMessage.FromString(datagram).frame for datagram in batches]
    assert ticks == [frame.tick for batch in kept for frame in (*batch.earlier, batch)][:18]


def test_repeated_late_and_broken_datagrams_never_reach_the_caller(server):
    history = []

    def echo(datagram, from_server):
        if not from_server or not pb.ServerMessage.FromString(datagram).HasField("frame"):
            return [datagram]
        history.append(datagram)
        return [datagram, b"\xff", datagram, history[len(history) // 2]]

    with BadNetwork(server, echo) as network, camrig.connect(port=network.port, udp=True) as client:
        for number in range(10):
            client.set_camera(f"camera {number}", "fly")
        client.subscribe(all=True)
        frames = [frame for _, frame in zip(range(20), client.frames(PATIENCE), strict=False)]

    received = [(frame.tick, frame.part) for frame in frames]
    assert received == sorted(set(received))
    assert {part for _, part in received} == {0, 1}


def test_an_idle_client_attaches_again_every_second(server):
    with LoopbackProxy(server) as proxy:
        port = int(proxy.address.split(":")[1])
        with camrig.connect(port=port, udp=True) as client:
            sent_to_attach = len(proxy.datagrams)
            client.poll(1.2)
            client.ping()

    sent = [pb.Datagram.FromString(raw).message for raw in proxy.datagrams[sent_to_attach:]]
    assert pb.ClientMessage.FromString(sent[0]).HasField("attach")


def test_blocked_udp_is_named_as_the_cause(server):
    with BadNetwork(server, lambda *_: []) as network, pytest.raises(TimeoutError, match="UDP"):
        camrig.connect(port=network.port, udp=True, timeout=1)


@pytest.mark.parametrize("transport", [[], ["--udp"]], ids=["tcp", "udp"])
def test_the_follow_example_prints_a_camera_behind_its_car(server, transport):
    example = python(FOLDER / "follow.py", "--port", server.port, "--seconds", 1, *transport)

    assert example.returncode == 0, example.stderr
    _, camera, x, y, z = example.stdout.splitlines()[-1].split()
    assert (camera, float(y)) == ("chaser", 2)
    assert math.hypot(float(x), float(z)) == approx(20, abs=6)


def test_the_walk_example_ends_at_the_same_angles_with_a_quarter_of_datagrams_lost(server, client):
    def walk(port, room):
        example = python(FOLDER / "walk.py", "--port", port, "--room", room)
        assert example.returncode == 0, example.stderr
        rows = map(str.split, example.stdout.splitlines())
        return {name: [float(yaw), float(pitch)] for name, _, yaw, _, pitch in rows}

    loss = QuarterLost()
    direct = walk(server.port, "direct")
    with BadNetwork(server, loss) as network:
        lossy = walk(network.port, "main")

    # It starts 20 degrees above the character, and drags 120 to the left and 15 down.
    assert direct["view"] == lossy["view"] == [120, -35]
    assert lossy["head"] == approx(direct["view"], abs=0.5)
    assert loss.lost > 50
    # Walking forward while the view swings from -Z to beyond -X.
    x, _, z = client.describe()["targets"][0]["position"]
    assert x < -1
    assert z < 0
