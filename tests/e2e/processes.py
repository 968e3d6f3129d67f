"""Runs the camrig program, to completion or in the background."""

import os
import re
import signal
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("CAMRIG", REPOSITORY / "build" / "camrig")).resolve()

# A developer's own tokens and settings must not reach the programs under test.
FOR_THE_TESTS = ("DATA", "FULL_SIZE", "GODOT", "OTHERS", "TEST_IN_NAMESPACE")
for variable in list(os.environ):
    if variable.startswith("CAMRIG_") and variable.removeprefix("CAMRIG_") not in FOR_THE_TESTS:
        del os.environ[variable]

# Seconds. Only a failing test waits this long, so it can be generous to a loaded machine.
PATIENCE = 30


def run(*arguments, stdin="", env=None, cwd=None, program=None, timeout=PATIENCE):
    """Runs camrig to its end, and returns a CompletedProcess with text output."""
    return subprocess.run(
        [program or PROGRAM, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        env={**os.environ, **(env or {})},
        cwd=cwd,
        timeout=timeout,
        check=False,
    )


def output(*arguments, **options):
    """The standard output of a run that must succeed."""
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def succeed(server, *arguments):
    result = run(*arguments, "--server", server.address)
    assert result.returncode == 0, result.stderr
    return result


def failure(server, *arguments):
    result = run(*arguments, "--server", server.address)
    assert result.returncode == 1, result.stderr
    return result.stderr


class Output:
    """Collects what a process writes to a pipe, so that the process never blocks on it."""

    def __init__(self, pipe):
        self._lines = []
        self._ended = False
        self._changed = threading.Condition()
        threading.Thread(target=self._collect, args=(pipe,), daemon=True).start()

    @property
    def text(self):
        """Everything so far."""
        return "".join(self._lines)

    def wait_for(self, pattern):
        """Returns the first match of a regular expression, waiting for it if need be."""
        with self._changed:
            self._changed.wait_for(lambda: self._ended or re.search(pattern, self.text), PATIENCE)
        match = re.search(pattern, self.text)
        assert match, f"no {pattern!r} in:\n{self.text}"
        return match

    def wait_for_end(self):
        with self._changed:
            assert self._changed.wait_for(lambda: self._ended, PATIENCE)

    def _collect(self, pipe):
        with pipe:
            for line in pipe:
                with self._changed:
                    self._lines.append(line)
                    self._changed.notify_all()
        with self._changed:
            self._ended = True
            self._changed.notify_all()


class Process:
    """camrig in the background, with its `stdout` and `stderr` as Outputs."""

    def __init__(self, *arguments, program=None, env=None):
        self._child = subprocess.Popen(
            [program or PROGRAM, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env={**os.environ, **(env or {})},
        )
        self._is_stopping = False
        self.stdout = Output(self._child.stdout)
        self.stderr = Output(self._child.stderr)

    @property
    def running(self):
        return self._child.poll() is None

    @property
    def pid(self):
        return self._child.pid

    @contextmanager
    def paused(self):
        """What is sent meanwhile arrives together."""
        self.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.send_signal(signal.SIGCONT)

    def send_signal(self, number):
        self._is_stopping |= number in (signal.SIGINT, signal.SIGTERM)
        self._child.send_signal(number)

    def wait(self):
        """Returns the exit status, once all output has been collected."""
        status = self._child.wait(PATIENCE)
        self.stdout.wait_for_end()
        self.stderr.wait_for_end()
        return status

    def kill(self):
        self._child.kill()
        self.wait()


class Server(Process):
    """`camrig serve` or `camrig demo`, listening on a free port. A `port` of None gives no flag."""

    def __init__(self, *arguments, program=None, env=None, port=0):
        flags = () if port is None else ("--port", port)
        super().__init__(*arguments, *flags, program=program, env=env)
        try:
            listening = self.stderr.wait_for(r"listening on \[?([\w.:]+)\]?:(\d+)")
        except AssertionError:
            self.kill()
            raise
        self.host = listening[1]
        self.port = int(listening[2])

    @property
    def address(self):
        """As `--server` takes it."""
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def stop(self, number=signal.SIGTERM):
        """Stops the server if it still runs. Fails unless it exits with 0."""
        if not self._is_stopping:  # A second signal would cut the stop short.
            self.send_signal(number)
        try:
            status = self.wait()
        finally:
            self.kill()
        assert status == 0, f"the server exited with {status}:\n{self.stderr.text}"
