"""Runs the TypeScript in tests/web under Node. harness.ts there is the other half."""

import json
import os
import re
import signal
import subprocess
import threading

from processes import PATIENCE, REPOSITORY, Process, Server
from tokens import TOKENS

PACKAGE = REPOSITORY / "client_examples" / "web"
SOURCES = REPOSITORY / "tests" / "web"


def node_environment():
    modules = str(PACKAGE / "node_modules")
    return {**os.environ, "NODE_PATH": modules, "TEST_TOKENS": json.dumps(TOKENS)}


def bundle(source, folder):
    """Compiles a file of tests/web, with the client if it imports that, and returns the script."""
    esbuild = PACKAGE / "node_modules" / ".bin" / "esbuild"
    assert esbuild.exists(), "the npm packages are not installed; run ./dev build"
    script = folder / f"{source}.cjs"
    flags = ["--bundle", "--platform=node", "--packages=external", "--sourcemap=inline"]
    subprocess.run([esbuild, SOURCES / source, *flags, f"--outfile={script}"], check=True)
    return script


def scenario_names(source):
    names = re.findall(r'^scenario\(\s*"([^"]+)"', (SOURCES / source).read_text(), re.MULTILINE)
    assert names
    return names


class ObedientServer:
    """A server on one port, which does as a scenario asks."""

    def __init__(self, *arguments):
        self._arguments = arguments
        self._process = Server(*arguments)
        self.port = self._process.port
        self.addresses = (self._process.address,)

    def start(self):
        self._process = Process(*self._arguments, "--port", self.port)
        self._process.stderr.wait_for("listening on")

    def stop(self):
        self.thaw()
        self._process.send_signal(signal.SIGTERM)
        assert self._process.wait() == 0, self._process.stderr.text

    def play(self, log):
        folder = self._arguments[self._arguments.index("--record") + 1]
        self.stop()
        self._arguments = ("replay", "play", folder / log)
        self.start()

    def kill(self):
        self._process.kill()

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)


class ObedientRelay:
    """A relay, whose origin and NATS do as a scenario asks. The deployment ends all three."""

    def __init__(self, deployment, origin_flags=(), relay_flags=()):
        self._deployment = deployment
        self._flags = origin_flags
        self._origin = deployment.origin(*origin_flags)
        self.addresses = (deployment.relay(*relay_flags).address, self._origin.address)

    def start(self):
        self._origin = self._deployment.origin(*self._flags, port=self._origin.port)

    def stop(self):
        self._origin.stop()

    def kill_nats(self):
        self._deployment.nats.kill()

    def start_nats(self):
        self._deployment.start_nats()


def play(script, name, *server_arguments, patience=2 * PATIENCE):
    """Runs one scenario against a server of its own."""
    server = ObedientServer(*server_arguments)
    try:
        obey(script, name, server, patience)
        server.stop()
    finally:
        server.kill()


def obey(script, name, server, patience=2 * PATIENCE):
    """Runs one scenario, and has `server` do as it asks. Node prints why a scenario fails."""
    command = ["node", "--enable-source-maps", script, name, *server.addresses]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    node = subprocess.Popen(command, env=node_environment(), **pipes)
    watchdog = threading.Timer(patience, node.terminate)
    watchdog.start()
    try:
        while (request := node.stdout.readline().strip()) not in ("passed", ""):
            action, *arguments = request.split()
            getattr(server, action)(*arguments)
            print("done", file=node.stdin, flush=True)
        node.communicate()
        assert (request, node.returncode) == ("passed", 0)
    finally:
        watchdog.cancel()
        node.kill()
