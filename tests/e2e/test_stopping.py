"""SIGTERM as an orchestrator sends it. test_serve.py has the plain case."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from checks import assert_log_verifies
from http_client import HttpClient
from processes import PROGRAM, Process, Server, run
from relays import eventually

MCAP_MAGIC = b"\x89MCAP0\r\n"
AS_PID_1 = ["--map-root-user", "--pid", "--fork", "--kill-child"]


def pid_1_of(process):
    return int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())


@pytest.fixture
def _pid_namespaces():
    if subprocess.run(["unshare", *AS_PID_1, "true"], check=False).returncode != 0:
        pytest.skip("cannot make a PID namespace")


def test_a_draining_server_is_not_ready_but_serves_until_the_time_is_up(serve, connect, tmp_path):
    server = serve("--drain", 2, "--record", tmp_path)
    client = connect(server).hello().film("tv")
    signalled_at = int(client.describe()["tick"])

    server.send_signal(signal.SIGTERM)

    server.stderr.wait_for("no longer ready")
    assert connect(server, HttpClient).fetch("/healthz").status == 200
    connect(server).hello().close()
    ready = run("health", "--ready", "--port", server.port)
    assert (ready.returncode, ready.stderr) == (1, "camrig: not ready: the server is stopping\n")
    client.frame(lambda frame: int(frame["tick"]) >= signalled_at + 60)
    assert client.reply()["error"]["message"] == "the server is stopping"
    client.close()
    assert server.wait() == 0
    assert_log_verifies(tmp_path)


def test_sigint_does_not_drain_and_an_echo_of_it_is_no_second_signal(serve):
    server = serve("--drain", 3)

    with server.paused():
        server.send_signal(signal.SIGINT)
        server.send_signal(signal.SIGTERM)

    assert server.wait() == 0
    assert "no longer ready" not in server.stderr.text


def test_the_log_is_closed_before_a_frozen_nats_and_an_idle_client_let_go(deployment, tmp_path):
    origin = deployment.origin("--record", tmp_path)
    origin.stderr.wait_for("connected to NATS")
    origin.stderr.wait_for("recording room")
    (log,) = tmp_path.glob("*.mcap")
    deployment.watch(origin, "tv")  # It neither reads nor closes from here on.

    with deployment.nats.paused():
        origin.send_signal(signal.SIGTERM)
        eventually(lambda: log.read_bytes().endswith(MCAP_MAGIC))
        assert origin.running
        assert origin.wait() == 0

    assert_log_verifies(tmp_path)


@pytest.mark.usefixtures("_pid_namespaces")
def test_as_pid_1_a_second_signal_stops_it_at_once(cleanup):
    server = Server(*AS_PID_1, PROGRAM, "serve", "--drain", 3, program="unshare")
    cleanup.callback(server.kill)
    os.kill(pid_1_of(server), signal.SIGTERM)
    server.stderr.wait_for("no longer ready")
    time.sleep(0.3)  # Any sooner, and it would be an echo of the first.

    os.kill(pid_1_of(server), signal.SIGTERM)

    assert server.wait() == 128 + signal.SIGTERM


@pytest.mark.usefixtures("_pid_namespaces")
def test_as_pid_1_it_can_be_stopped_while_it_starts(cleanup, tmp_path):
    never_read = tmp_path / "scene.toml"
    os.mkfifo(never_read)
    settings = {"CAMRIG_SCENE": str(never_read), "CAMRIG_PORT": "0"}
    starting = Process(*AS_PID_1, PROGRAM, "serve", program="unshare", env=settings)
    cleanup.callback(starting.kill)
    starting.stderr.wait_for("using CAMRIG_PORT")

    os.kill(pid_1_of(starting), signal.SIGTERM)

    assert starting.wait() == 128 + signal.SIGTERM


def test_it_exits_in_time_though_the_thread_that_ticks_is_stuck_in_a_write(cleanup):
    reading, writing = os.pipe()
    log = cleanup.enter_context(os.fdopen(reading))
    cleanup.callback(os.close, writing)
    server = subprocess.Popen([PROGRAM, "serve", "--port", "0"], stderr=writing)
    cleanup.callback(server.kill)
    next(line for line in log if "listening on" in line)
    # Opened anew, so that only this test's writes give up when the pipe is full.
    filler = os.open(f"/proc/self/fd/{writing}", os.O_WRONLY | os.O_NONBLOCK)
    cleanup.callback(os.close, filler)
    with pytest.raises(BlockingIOError):
        for _ in range(2**21):
            os.write(filler, b".")

    server.terminate()

    assert server.wait(timeout=5) == 1
