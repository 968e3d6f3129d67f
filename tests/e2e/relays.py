"""An origin, NATS and relays, for the tests of each."""

import time
from urllib.parse import quote

from json_client import JsonClient
from nats import Nats
from processes import PATIENCE, Server

SCENE = """
[targets.hero]
mover = "path"
points = [[0, 0, 0], [20, 0, 0], [20, 3, -20], [0, 0, -20]]
end = "loop"

[cameras.tv]
rig = "chase"
target = "hero"
delay = 0.6

[cameras.wide]
rig = "follow"
target = "hero"
delay = 0.7

[cameras.live]
rig = "chase"
target = "hero"
"""


def eventually(condition):
    """Returns its first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return value


def token_of(name):
    """A name as it stands in a subject."""
    return quote(name, safe="").replace(".", "%2E").replace("~", "%7E")


class Deployment:
    """Starts each part, and ends those that still run when `cleanup` closes."""

    def __init__(self, cleanup, folder):
        self._cleanup = cleanup
        self.scene = folder / "scene.toml"
        self.scene.write_text(SCENE)
        self.nats = None

    def start_nats(self, *arguments):
        """On the port of the last one, if there was one."""
        self.nats = Nats(*arguments, port=self.nats.port if self.nats else -1)
        self._cleanup.callback(self.nats.kill)
        return self.nats

    def start(self, *arguments, **options):
        server = Server(*arguments, **options)
        self._cleanup.callback(lambda: server.running and server.stop())
        return server

    def origin(self, *arguments, **options):
        return self.start("serve", self.scene, "--publish", self.nats.url, *arguments, **options)

    def relay(self, *arguments, **options):
        """Returns once it has heard of a room."""
        relay = self.start("relay", self.nats.url, *arguments, **options)
        relay.stderr.wait_for("relaying room")
        return relay

    def join(self, server, kind=JsonClient, **hello):
        client = kind(server.port)
        self._cleanup.callback(client.close)
        return client.hello(**hello)

    def watch(self, server, *cameras, **subscription):
        client = self.join(server)
        client.ok(subscribe={"cameras": cameras, **subscription})
        client.frame()
        return client
