"""Talks to a server on 0.0.0.0 by way of 127.0.0.2. test_udp.py runs it in a network namespace."""

import socket

from binary_client import UdpPeer
from json_client import JsonClient
from processes import Server

assert socket.if_nameindex() == [(1, "lo")], "other machines could reach this server"
server = Server("serve", "--host", "0.0.0.0", "--anonymous", "operator")
try:
    client = JsonClient(server.port).hello().film("tv", udp=True)
    # The socket is connected, so it hears only what comes from 127.0.0.2.
    peer = UdpPeer(client, host="127.0.0.2").attach()
    before = int(peer.receive()["frame"]["tick"])
    peer.change_port()
    frame = peer.attach().receive()["frame"]
    assert int(frame["tick"]) > before
    print(frame["poses"][0]["camera"])
finally:
    server.stop()
