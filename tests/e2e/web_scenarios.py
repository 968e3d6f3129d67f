"""Runs the TypeScript in tests/web under Node. harness.ts there is the other half."""

import os
import re
import signal
import subprocess
import threading

from processes import PATIENCE, REPOSITORY, Process, Server

PACKAGE = REPOSITORY / "client_examples" / "web"
SOURCES = REPOSITORY / "tests" / "web"


def node_environment():
    return {**os.environ, "NODE_PATH": str(PACKAGE / "node_modules")}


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

    def start(self):
        self._process = Process(*self._arguments, "--port", self.port)
        self._process.stderr.wait_for("listening on")

    def stop(self):
        self.thaw()
        self._process.send_signal(signal.SIGTERM)
        assert self._process.wait() == 0, self._process.stderr.text

    def kill(self):
        self._process.kill()

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)


def play(script, name, *server_arguments, patience=2 * PATIENCE):
    """Runs one scenario against a server of its own. Node prints why a scenario fails."""
    server = ObedientServer(*server_arguments)
    command = ["node", "--enable-source-maps", script, name, f"127.0.0.1:{server.port}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    node = subprocess.Popen(command, env=node_environment(), **pipes)
    watchdog = threading.Timer(patience, node.terminate)
    watchdog.start()
    try:
        while (request := node.stdout.readline().strip()) not in ("passed", ""):
            getattr(server, request)()
            print("done", file=node.stdin, flush=True)
        node.communicate()
        assert (request, node.returncode) == ("passed", 0)
        server.stop()
    finally:
        watchdog.cancel()
        node.kill()
        server.kill()
