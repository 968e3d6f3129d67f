"""A mock of the REST side of Agones's sidecar, on a free port of loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from relays import eventually

STATE_AFTER = {"/ready": "Ready", "/shutdown": "Shutdown"}


def answer(status, body):
    """In chunks, as Go sends a body whose length it was not told."""
    raw = json.dumps(body).encode()
    head = f"HTTP/1.1 {status} -\r\nTransfer-Encoding: chunked\r\n\r\n{len(raw):x}\r\n"
    return head.encode() + raw + b"\r\n0\r\n\r\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.respond()

    def do_POST(self):
        self.respond()

    def respond(self):
        sidecar = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_known = (self.command, self.path, body) in {
            ("GET", "/gameserver", b""),
            *(("POST", path, b"{}") for path in ("/ready", "/health", "/shutdown")),
        }
        if not is_known:
            self.wfile.write(answer(400, {}))
            return
        raw = sidecar.fault(self.path)
        if raw is None:
            sidecar.state = STATE_AFTER.get(self.path, sidecar.state)
            status = {"status": {"state": sidecar.state}} if self.command == "GET" else {}
            raw = answer(200, status)
        sidecar.calls.append(self.path)
        self.wfile.write(raw)
        self.rfile.read()  # Until the caller hangs up, so that an empty answer is a hang.


class Sidecar(ThreadingHTTPServer):
    """It holds its port from the first, but refuses connections until `start`.

    `fault(path)` may return bytes to answer with, in place of doing what was asked.
    """

    def __init__(self, cleanup):
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        cleanup.callback(self.server_close)
        self._cleanup = cleanup
        self.env = {"AGONES_SDK_HTTP_PORT": str(self.server_port)}
        self.state = "Scheduled"
        self.calls = []
        self.fault = lambda path: None

    def start(self):
        self.server_activate()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        self._cleanup.callback(self.shutdown)
        return self

    def wait_for(self, path, count=1):
        """Until there have been so many calls in all."""
        eventually(lambda: self.calls.count(path) >= count)

    def handle_error(self, request, client_address):
        """A caller that gives up resets its connection."""
