"""Debian's nats-server on loopback, and just enough of its protocol to listen and to forge."""

import json
import re
import shutil
import socket
from contextlib import closing
from urllib.request import ProxyHandler, build_opener

from processes import PATIENCE, Process


class Nats(Process):
    def __init__(self, *arguments, port=-1):
        program = shutil.which("nats-server") or "/usr/sbin/nats-server"
        super().__init__("-a", "127.0.0.1", "-p", port, "-m", -1, *arguments, program=program)
        self.stderr.wait_for("Server is ready")
        self.port = int(re.search(r"client connections on [\d.]+:(\d+)", self.stderr.text)[1])
        self._monitor = re.search(r"http monitor on ([\d.]+:\d+)", self.stderr.text)[1]
        self.url = f"nats://127.0.0.1:{self.port}"

    def subjects_of(self, name):
        """What the clients of that name are subscribed to, by the server's own account."""
        page = build_opener(ProxyHandler({})).open(f"http://{self._monitor}/connz?subs=1")
        with page:
            clients = [each for each in json.load(page)["connections"] if each.get("name") == name]
        return {subject for each in clients for subject in each.get("subscriptions_list", [])}


class NatsClient:
    def __init__(self, port):
        self._socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self._stream = self._socket.makefile("rb")
        self._socket.sendall(b'CONNECT {"verbose":false,"echo":false}\r\n')

    def close(self):
        with closing(self._socket):
            self._stream.close()

    def subscribe(self, subject):
        self._socket.sendall(f"SUB {subject} 1\r\n".encode())
        return self

    def publish(self, subject, payload):
        self._socket.sendall(f"PUB {subject} {len(payload)}\r\n".encode() + payload + b"\r\n")

    def receive(self):
        """The subject and payload of the next message."""
        while (words := self._stream.readline().decode().split())[0] != "MSG":
            if words == ["PING"]:
                self._socket.sendall(b"PONG\r\n")
        return words[1], self._stream.read(int(words[-1]) + 2)[:-2]
