"""Runs a program in a container that has a read-only root, and no network but its own loopback."""

import json
import os
import signal
import subprocess
import uuid
from contextlib import suppress
from pathlib import Path

PATIENCE = 60  # Seconds.

# What a container runtime would do, given the root, a folder to mount and its place in the root.
ISOLATE = """
root=$1 volume=$2 place=$3 && shift 3
ip link set lo up
mount --bind -o ro "$root" "$root"
mount -t proc proc "$root/proc"
mount --bind "$volume" "$root$place"
exec "$@"
"""


def output_of(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{command}:\n{done.stdout}{done.stderr}"
    return done.stdout


def start(command):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(list(map(str, command)), text=True, **pipes)


def finish(process, stdin=""):
    stdout, stderr = process.communicate(stdin, PATIENCE)
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


class Container:
    """`main` ends when the first process does. Each kind has `spawn` and `send_signal`."""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.main.poll() is None:
            with suppress(ProcessLookupError):  # It may be ending by itself.
                self.send_signal(signal.SIGKILL)
            print(finish(self.main).stderr)

    def run(self, *command, stdin=""):
        return finish(self.spawn(*command), stdin)

    def output(self, *command, stdin=""):
        done = self.run(*command, stdin=stdin)
        assert done.returncode == 0, f"{command}:\n{done.stdout}{done.stderr}"
        return done.stdout

    def wait_for(self, words):
        """Reads the main process's standard error up to a line that has them."""
        lines = []
        for line in self.main.stderr:
            if words in line:
                return
            lines.append(line)
        raise AssertionError(f"no {words!r} in:\n{''.join(lines)}")

    def fetch(self, path):
        """The status line and the body. There is no curl inside, but there is bash."""
        request = f"GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
        relay = "exec 3<>/dev/tcp/127.0.0.1/7760 && cat >&3 && cat <&3"
        head, body = self.output("bash", "-c", relay, stdin=request).split("\n\n", 1)
        return head.splitlines()[0], body

    def assert_serves_the_viewer(self):
        for path, name in (("/", "index.html"), ("/viewer.js", "viewer.js")):
            installed = self.output("cat", f"/usr/share/camrig/web/{name}")
            assert len(installed) > 1000
            assert self.fetch(path) == ("HTTP/1.1 200 OK", installed), f"{path} is not {name}"


class NamespaceContainer(Container):
    """Needs root, and no engine. `volume` is mounted at `place`, where commands start."""

    def __init__(self, command, *, root, user, environment, volume, place):
        self._entry = [
            *("/usr/sbin/chroot", f"--userspec={user}", "--groups=", root),
            *("/usr/bin/env", "--ignore-environment", f"--chdir={place}", *environment),
        ]
        namespaces = ("unshare", "--mount", "--net", "--pid", "--fork")
        self.main = start(
            [*namespaces, "sh", "-ec", ISOLATE, "-", root, volume, place, *self._entry, *command]
        )

    def _first_pid(self):
        child = Path(f"/proc/{self.main.pid}/task/{self.main.pid}/children").read_text()
        if not child:
            raise ProcessLookupError("the container has ended")
        return int(child)

    def spawn(self, *command):
        namespaces = ("nsenter", "--target", self._first_pid(), "--mount", "--net", "--pid")
        return start([*namespaces, *self._entry, *command])

    def send_signal(self, number):
        os.kill(self._first_pid(), number)


class DockerContainer(Container):
    def __init__(self, arguments, *, image, environment, volume, place):
        self._name = f"camrig-check-{uuid.uuid4()}"
        self.main = start(
            [
                *("docker", "run", "--rm", f"--name={self._name}", f"--volume={volume}:{place}"),
                *("--read-only", "--network=none", "--cap-drop=ALL"),
                *(f"--env={setting}" for setting in environment),
                *(image, *arguments),
            ]
        )

    def spawn(self, *command):
        return start(["docker", "exec", "--interactive", self._name, *command])

    def send_signal(self, number):
        output_of("docker", "kill", f"--signal={int(number)}", self._name)


class DockerImage:
    """Each container that it starts has the same volume."""

    def __init__(self, name, cleanup):
        (details,) = json.loads(output_of("docker", "image", "inspect", name))
        self.config, self.bytes = details["Config"], details["Size"]
        self._name = name
        self._volume = output_of("docker", "volume", "create").strip()
        cleanup.callback(output_of, "docker", "volume", "rm", self._volume)

    def start(self, *arguments, environment=()):
        (place,) = self.config["Volumes"]
        return DockerContainer(
            arguments, image=self._name, environment=environment, volume=self._volume, place=place
        )


class BuildahImage:
    """The same. `buildah run` cannot make a root read-only, so this starts the image itself."""

    def __init__(self, name, cleanup, buildah, scratch):
        details = json.loads(output_of(*buildah, "inspect", "--type=image", name))
        self.config = details["Docker"]["config"]
        self.bytes = sum(layer["size"] for layer in json.loads(details["Manifest"])["layers"])
        container = output_of(*buildah, "from", "--pull-never", name).strip()
        cleanup.callback(output_of, *buildah, "rm", container)
        self._root = output_of(*buildah, "mount", container).strip()
        (self._place,) = self.config["Volumes"]
        assert self.config["WorkingDir"] == self._place
        # As Docker does, a new volume starts as a copy of the image's folder, with its owner.
        self._volume = scratch / "volume"
        output_of("cp", "--archive", self._root + self._place, self._volume)

    def start(self, *arguments, environment=()):
        return NamespaceContainer(
            [*self.config["Entrypoint"], *(arguments or self.config["Cmd"])],
            root=self._root,
            user=self.config["User"],
            environment=[*self.config["Env"], *environment],
            volume=self._volume,
            place=self._place,
        )
