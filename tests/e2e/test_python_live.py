"""The Python client in a game loop: sampling, look prediction, and losing the server."""

import math
import signal
import socket
import subprocess
import sys
import threading
import time
from itertools import islice

import pytest
from pytest import approx

import camrig
from camrig import State, _link, _session
from client_scenarios import check_batching
from processes import PATIENCE, REPOSITORY

FRAMES = ["gltf", "unity", "unreal", "z_up", "source"]
either_transport = pytest.mark.parametrize("udp", [False, True], ids=["tcp", "udp"])


def until(condition):
    """Runs a game loop until `condition` gives something."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return result


def until_state(client, state):
    until(lambda: client.poll() is not None and client.state is state)


@pytest.fixture
def join(server, cleanup):
    def open_client(**options):
        return cleanup.enter_context(camrig.connect(port=server.port, timeout=PATIENCE, **options))

    return open_client


@pytest.fixture
def start_again(server, spawn):
    def start():
        process = spawn("serve", "--port", server.port)
        process.stderr.wait_for("listening on")
        return process

    return start


@pytest.fixture
def freeze(server, cleanup):
    """freeze() holds the server still, as a long round trip would, and returns what thaws it."""

    def thaw():
        server.send_signal(signal.SIGCONT)

    def stop():
        cleanup.callback(thaw)
        server.send_signal(signal.SIGSTOP)
        return thaw

    return stop


@either_transport
def test_samples_lie_on_a_turntables_circle_between_its_ticks(join, udp):
    client = join(udp=udp, room="slow", tick_rate=20)
    assert client.sample("tv") is None
    client.set_camera("tv", "turntable", distance=10, elevation=0, spin=20)
    client.subscribe("tv")
    start = until(lambda: client.sample("tv")).pose
    between = {}

    def draw():
        pose, extrapolated = client.sample("tv")
        if not extrapolated:
            between[pose.time] = pose
        return len(between) > 60

    until(draw)

    def azimuth(pose):
        return math.degrees(math.atan2(pose.position[0], pose.position[2]))

    assert len({round(shown * 20) for shown in between}) < len(between)
    for shown, pose in between.items():
        assert math.hypot(*pose.position) == approx(10, abs=0.01)
        if pose.cut == start.cut:  # A busy machine can stall the server, which cuts.
            assert azimuth(pose) - azimuth(start) == approx(20 * (shown - start.time), abs=0.01)


@either_transport
def test_it_plays_batches(join, udp, server, spawn):
    client = join(udp=udp)

    def subscribe(pose_rate, batch_time):
        client.subscribe("tv", pose_rate=pose_rate, batch_time=batch_time)

    def look():
        frames = [
            {"tick": frame.tick, "time": frame.poses[0].time, "earlier": len(frame.earlier)}
            for frame in client.poll()
        ]
        sample = client.sample("tv")
        if sample is None:
            return frames, None
        pose, seconds = sample
        return frames, {"time": pose.time, "position": pose.position, "extrapolated": seconds}

    check_batching(server, spawn, subscribe, look)


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize(
    ("rig", "params", "options"),
    [
        ("first_person", {"yaw": 25, "pitch": 10, "max_pitch": 50}, {"pitch_limits": (-89, 50)}),
        ("fly", {"yaw": -70, "position": (1, 2, 3)}, {}),
        (
            "orbit",
            {"distance": 7, "azimuth": 40, "sensitivity": 1.5, "invert_y": True},
            {"pivot_distance": 7, "sensitivity": 1.5, "invert_y": True, "pitch_limits": (-60, 10)},
        ),
    ],
    ids=["first_person", "fly", "orbit"],
)
def test_the_predicted_view_is_the_one_that_the_server_then_sends(
    join, frame, rig, params, options
):
    client = join(frame=frame, buffer=0.04)
    if rig != "fly":
        client.set_target("hero", "steer")
        params = params | {"target": "hero", "delay": 0}
    client.set_camera("view", rig, **params)
    client.subscribe("view")
    mouse = client.controls(camera="view")
    until(lambda: client.predict_look("view"))

    def settled():
        pose, extrapolated = client.sample("view")
        is_still = not extrapolated and math.hypot(*pose.angular_velocity) < 1e-6
        return pose.input_sequence == mouse.sequence and is_still and pose

    for yaw, pitch in [(30, 12), (-200, 100), (15, -20), (5, -170)]:
        mouse.look(yaw, pitch)
        predicted = client.predict_look("view", **options).pose
        mouse.send()
        sent = until(settled)

        assert list(predicted.position) == approx(list(sent.position), abs=1e-4)
        sign = math.copysign(1, sum(map(float.__mul__, predicted.orientation, sent.orientation)))
        assert [sign * x for x in predicted.orientation] == approx(list(sent.orientation), abs=1e-6)


def yaw_of(pose):
    return math.degrees(2 * math.atan2(pose.orientation[1], pose.orientation[3]))


def make_view(client, state):
    if state is State.CONNECTED:
        client.set_camera("view", "fly")


def turn(client, yaw):
    """Turns the view, and returns its yaw once the server has applied that."""
    mouse = client.controls(camera="view")
    mouse.look(yaw=yaw)
    mouse.send()

    def applied():
        pose = client.describe(skip_catalogue=True).cameras[0].pose
        return (pose.driver, pose.input_sequence) == (client.id, mouse.sequence) and pose

    return yaw_of(until(applied))


def test_prediction_does_not_wait_for_the_server(join, freeze):
    client = join(on_state=make_view)
    client.subscribe("view")
    turn(client, 10)
    mouse = client.controls(camera="view")
    until(lambda: client.sample("view"))

    freeze()
    for step in range(1, 20):
        mouse.look(yaw=2)
        mouse.send()
        assert yaw_of(client.predict_look("view").pose) == approx(10 + 2 * step)


def test_nothing_is_predicted_while_another_client_drives(join):
    client, other = join(on_state=make_view), join()
    turn(other, 10)
    client.subscribe("view")

    client.controls(camera="view").look(yaw=50)

    assert yaw_of(until(lambda: client.predict_look("view")).pose) == approx(10)


@either_transport
def test_a_client_carries_on_after_the_server_restarts(server, join, start_again, udp):
    states = []

    def on_state(client, state):
        assert threading.current_thread() is threading.main_thread()
        states.append(state.value)
        make_view(client, state)

    client = join(udp=udp, on_state=on_state)
    client.subscribe("view")
    mouse = client.controls(camera="view")
    turn(client, 40)
    until(lambda: (sample := client.sample("view")) and yaw_of(sample.pose) == approx(40))

    server.stop()
    until_state(client, State.LOST)
    assert client.failure.code is camrig.ErrorCode.UNAVAILABLE
    assert client.sample("view")
    mouse.look(yaw=5)
    mouse.send()
    client.send_targets([camrig.TargetUpdate(name="dropped", position=(0, 0, 0))])
    with pytest.raises(ConnectionError, match="lost"):
        client.describe()

    start_again()
    until_state(client, State.CONNECTED)
    assert (client.failure, mouse.sequence) == (None, 0)
    assert yaw_of(until(lambda: client.sample("view")).pose) == 0
    assert turn(client, 7) == approx(7)
    assert not client.describe().targets
    client.close()
    assert states == ["connecting", "connected", "lost", "connected", "closed"]


def test_a_request_in_flight_fails_when_the_server_dies(spawn):
    server = spawn("serve", "--port", 0)
    port = int(server.stderr.wait_for(r"listening on [\d.]+:(\d+)")[1])
    with camrig.connect(port=port, timeout=PATIENCE) as client:
        server.send_signal(signal.SIGSTOP)
        threading.Timer(0.2, server.send_signal, [signal.SIGKILL]).start()

        with pytest.raises(ConnectionError, match="lost"):
            until(lambda: not client.describe())

        assert client.state is State.LOST


def test_a_refused_hello_ends_the_retries(server, join, start_again, connect, monkeypatch):
    room_is_taken = threading.Event()
    monkeypatch.setattr(_link, "retry_delays", lambda: iter(lambda: room_is_taken.wait() * 0, None))
    client = join(room="stage", tick_rate=30)
    server.stop()
    until_state(client, State.LOST)
    start_again()
    connect(server).hello(room="stage")  # At 60 ticks a second.
    room_is_taken.set()

    for _ in range(2):
        with pytest.raises(camrig.ServerError) as refusal:
            client.poll(PATIENCE)
        assert refusal.value.field == "tick_rate"
    assert client.state is State.REFUSED


def test_a_silent_server_is_lost_but_a_quiet_one_is_not(join, freeze, monkeypatch):
    monkeypatch.setattr(_session, "_PING_AFTER_SECONDS", 0.05)
    monkeypatch.setattr(_session, "_PING_PATIENCE_SECONDS", 1.5)
    states = []
    client = join(on_state=lambda _, state: states.append(state))
    time.sleep(1.6)  # The game is loading a level.
    client.poll(2.1)
    assert State.LOST not in states

    thaw = freeze()
    until_state(client, State.LOST)
    assert "silent" in str(client.failure)
    # The frozen server's port still accepts, so a hello is now waiting. The loop goes on.
    assert client.poll(0.5) == []
    assert client.state is State.LOST

    thaw()
    until_state(client, State.CONNECTED)


def test_retries_double_from_a_quarter_second_to_two():
    assert list(islice(_link.retry_delays(), 6)) == [0.25, 0.5, 1, 2, 2, 2]


def test_closing_a_lost_client_ends_its_retries(server, join):
    client = join()
    server.stop()
    until_state(client, State.LOST)

    client.close()

    until(lambda: all(thread.name != "camrig reconnect" for thread in threading.enumerate()))
    with pytest.raises(ConnectionError, match="closed"):
        client.poll()


def test_the_first_connection_is_not_retried(server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ConnectionRefusedError):
            camrig.connect(port=unused.getsockname()[1])
    with pytest.raises(camrig.ServerError, match="unity"):
        camrig.connect(port=server.port, frame="unty", timeout=PATIENCE)


def test_the_look_example_predicts_each_frame_while_the_buffered_view_trails(server):
    script = REPOSITORY / "client_examples" / "python" / "look.py"
    command = [sys.executable, script, "--port", str(server.port), "--frames", "200"]

    output = subprocess.check_output(command, text=True, timeout=PATIENCE)

    rows = [[float(yaw) for yaw in line.split()] for line in output.splitlines()]
    assert rows[-1][0] == 50
    assert [predicted for _, predicted, _ in rows] == [asked for asked, _, _ in rows]
    assert any(buffered < asked - 1 for asked, _, buffered in rows)


def test_the_example_in_the_readme_runs_after_the_scripts_above_it(server):
    folder = REPOSITORY / "client_examples" / "python"
    for script, *brief in (["follow.py", "--seconds=0.1"], ["walk.py"], ["look.py", "--frames=1"]):
        command = [sys.executable, folder / script, f"--port={server.port}", *brief]
        subprocess.check_output(command, timeout=PATIENCE)
    readme = (folder / "README.md").read_text()
    code = readme.split("```python")[1].split("```")[0].replace("7760", str(server.port))

    output = subprocess.check_output(
        [sys.executable, "-c", code],
        cwd=folder,
        text=True,
        timeout=PATIENCE,
    )

    assert len(set(output.splitlines())) > 10
