"""Stands between one client and a server, to count and lose the client's datagrams."""

import select
import socket
import threading


def hold_port():
    """A TCP and a UDP socket bound to one free loopback port. Nothing listens on it yet."""
    for _ in range(20):
        stream, datagrams = socket.socket(), socket.socket(type=socket.SOCK_DGRAM)
        stream.bind(("127.0.0.1", 0))
        try:
            datagrams.bind(stream.getsockname())
            return stream, datagrams
        except OSError:
            stream.close()
            datagrams.close()
    raise AssertionError("no port is free for both TCP and UDP")


class LoopbackProxy:
    """Passes on everything but the client's first `lose` datagrams."""

    def __init__(self, server, lose=0):
        self.datagrams = []  # All that the client sent.
        self._server = (server.host, server.port)
        self._lose = lose
        self._listener, self._udp = hold_port()
        self._listener.listen()
        self.address = "{}:{}".format(*self._listener.getsockname())
        self._udp_client = None
        self._other_end = {}
        self._closing = False
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._closing = True
        self._thread.join()
        for opened in (self._listener, self._udp, *self._other_end):
            opened.close()

    def _run(self):
        while not self._closing:
            sockets = [self._listener, self._udp, *self._other_end]
            for ready in select.select(sockets, [], [], 0.05)[0]:
                if ready is self._listener:
                    near, far = ready.accept()[0], socket.create_connection(self._server)
                    self._other_end = {near: far, far: near}
                elif ready is self._udp:
                    self._pass_datagram(*ready.recvfrom(65536))
                elif not self._pass_bytes(ready):
                    return

    def _pass_datagram(self, datagram, sender):
        if sender == self._server:
            self._udp.sendto(datagram, self._udp_client)
            return
        self._udp_client = sender
        self.datagrams.append(datagram)
        if len(self.datagrams) > self._lose:
            self._udp.sendto(datagram, self._server)

    def _pass_bytes(self, ready):
        try:
            received = ready.recv(65536)
            self._other_end[ready].sendall(received)
        except ConnectionError:
            return False
        return bool(received)
