"""--agones, against a mock sidecar, and --stop-when-idle."""

import ctypes
import os
import time
from contextlib import contextmanager
from itertools import pairwise

import pytest

from agones import Sidecar, answer
from processes import run


@pytest.fixture
def sidecar(cleanup):
    return Sidecar(cleanup)


@pytest.fixture
def managed(serve, sidecar):
    return lambda *arguments: serve("--agones", *arguments, env=sidecar.env)


@contextmanager
def ticks_frozen(server):
    """Stops the main thread alone, as a debugger can and a signal cannot."""
    seize, interrupt, detach = 0x4206, 0x4207, 17
    ptrace = ctypes.CDLL(None).ptrace
    if ptrace(seize, server.pid, None, None) != 0:
        pytest.skip("this system does not let a process trace its child")
    ptrace(interrupt, server.pid, None, None)
    os.waitpid(server.pid, 0)
    try:
        yield
    finally:
        ptrace(detach, server.pid, None, None)


def test_a_late_sidecar_hears_ready_once_then_health_and_last_shutdown(managed, sidecar):
    server = managed()
    server.stderr.wait_for("did not take /gameserver: Connection refused")
    refusals = [answer(500, {"message": "not yet"})] * 2
    sidecar.fault = lambda path: refusals.pop() if path == "/ready" and refusals else None
    sidecar.start()
    server.stderr.wait_for("told Agones")
    sidecar.wait_for("/health", sidecar.calls.count("/health") + 1)
    assert sidecar.state == "Ready"
    server.stop()
    assert sidecar.calls.count("/ready") == 3
    assert sidecar.calls.index("/shutdown") == len(sidecar.calls) - 1
    assert server.stderr.text.count("did not take /ready: it answers 500") == 1


def test_ready_is_not_repeated_for_a_server_that_was_allocated_meanwhile(managed, sidecar):
    def lose_the_answer(path):
        if path != "/ready":
            return None
        sidecar.state = "Allocated"
        return b"HTTP/1.1 2x"

    sidecar.fault = lose_the_answer
    sidecar.start()
    server = managed()
    server.stderr.wait_for("Agones has allocated")
    server.stop()
    assert sidecar.calls.count("/ready") == 1


def test_ready_is_not_said_while_the_state_cannot_be_read(managed, sidecar):
    sidecar.fault = lambda path: answer(503, {}) if path == "/gameserver" else None
    sidecar.start()
    managed()
    sidecar.wait_for("/gameserver", 3)
    assert "/ready" not in sidecar.calls


def test_health_goes_only_while_ticks_run_and_ready_waits_for_the_server(deployment, sidecar):
    # A relay with no NATS is never ready, so it pings five times a second.
    sidecar.start()
    with deployment.nats.paused():
        relay = deployment.start("relay", deployment.nats.url, "--agones", env=sidecar.env)
        sidecar.wait_for("/health")
        with ticks_frozen(relay):
            before = sidecar.calls.count("/health")
            time.sleep(1)
            # One may have been under way, and one more earned.
            assert sidecar.calls.count("/health") <= before + 2
        sidecar.wait_for("/health", before + 3)
        assert "/ready" not in sidecar.calls
    sidecar.wait_for("/ready")


def test_a_sidecar_that_hangs_holds_up_neither_ticks_nor_the_stop(managed, sidecar, connect):
    sidecar.fault = lambda path: b""
    sidecar.start()
    server = managed()
    sidecar.wait_for("/gameserver")
    # If ticks waited for the calls, 30 would be skipped at each. A busy machine may stall once.
    ticks = connect(server).hello().film("tv").ticks(40)
    assert sum(later - earlier > 25 for earlier, later in pairwise(ticks)) <= 1
    server.stop()
    assert "did not take /shutdown: Connection timed out" in server.stderr.text


@pytest.mark.parametrize(
    ("raw", "words"),
    [(b"SSH-2.0\r\n", "is not HTTP"), (answer(200, "x" * (5 << 20)), "is over 4 MiB")],
    ids=["other", "long"],
)
def test_a_bad_answer_is_named_and_outlasted(managed, sidecar, raw, words):
    answers = [answer(200, {"status": [7]}), raw]
    sidecar.fault = lambda path: answers.pop() if path == "/gameserver" and answers else None
    sidecar.start()
    server = managed()
    server.stderr.wait_for("told Agones")
    assert words in server.stderr.text


def test_an_allocated_server_that_nobody_joins_closes_its_log_and_shuts_down(
    managed, sidecar, tmp_path
):
    logs = {}
    sidecar.fault = lambda path: logs.update(
        {path: [it.read_bytes() for it in tmp_path.glob("*.mcap")]}
    )
    sidecar.start()
    server = managed("--stop-when-idle", 0.1, "--record", tmp_path)
    sidecar.wait_for("/ready")
    time.sleep(0.4)
    assert server.running
    sidecar.state = "Allocated"
    assert server.wait() == 0
    assert sidecar.state == "Shutdown"
    (log,) = logs["/shutdown"]
    assert log.endswith(b"\x89MCAP0\r\n")


def test_a_server_stops_after_its_crew_has_gone_and_spectators_have_seen_the_end(guarded, join):
    server = guarded("--stop-when-idle", 0.2, "--spectator-delay", 0.4)
    spectator, feeder = join(server, "spectator"), join(server, "feeder")
    time.sleep(0.8)
    feeder.place("hero", [0, 0, 0])
    feeder.close()
    assert spectator.reply()["error"]["code"] == "UNAVAILABLE"
    assert server.wait() == 0
    assert float(server.stderr.wait_for(r"no feeder or operator for ([\d.]+) s")[1]) >= 0.6


@pytest.mark.parametrize("port", ["", "0", "65536", "-1", "80x"])
def test_a_bad_port_is_refused(port):
    result = run("serve", "--port", 0, "--agones", env={"AGONES_SDK_HTTP_PORT": port})
    assert result.returncode == 1
    assert f"AGONES_SDK_HTTP_PORT must be from 1 to 65535, not '{port}'" in result.stderr


@pytest.mark.parametrize("seconds", ["0", "-5", "soon"])
def test_a_bad_idle_time_is_refused(seconds):
    result = run("serve", "--port", 0, f"--stop-when-idle={seconds}")
    assert result.returncode == 2
    assert "--stop-when-idle: must be" in result.stderr
