"""No client and no room keeps the server to itself."""

import signal
import time

from processes import PATIENCE

DESCRIBE = b'{"describe":{}}\n'


def test_ticks_run_between_requests_that_arrive_together(server, connect):
    client = connect(server).hello(room="fast", tickRate=1000)

    # One read, and too few replies to make the server wait for us.
    client.send_bytes(DESCRIBE * 8)

    ticks = [int(client.reply()["description"]["tick"]) for _ in range(8)]
    assert ticks[0] < ticks[-1]


def test_commands_are_applied_though_their_sender_has_gone(server, client, connect):
    names = [f"camera {number:03}" for number in range(200)]
    feeder = connect(server).hello()
    commands = [feeder.encode({"id": 1, "setCamera": {"name": n, "rig": "fly"}}) for n in names]

    # The server finds the client gone at its first reply, with several reads still to come.
    server.send_signal(signal.SIGSTOP)
    try:
        feeder.send_bytes(DESCRIBE * 250 + b"".join(commands))
        feeder.close()
    finally:
        server.send_signal(signal.SIGCONT)

    deadline = time.monotonic() + PATIENCE
    while (found := [camera["name"] for camera in client.describe()["cameras"]]) != names:
        assert time.monotonic() < deadline, f"only {len(found)} commands were applied"


def test_requests_are_answered_between_the_ticks_of_an_overloaded_room(server, connect):
    client = connect(server).hello(room="heavy", tickRate=1000)
    cameras = [{"setCamera": {"name": f"c{number}", "rig": "fly"}} for number in range(1024)]
    client.send_bytes(b"".join(map(client.encode, cameras)))
    client.ok(subscribe={"cameras": ["c0"]})

    # The pause puts the room 100 ticks behind on any machine. The pings fill several reads, so the
    # connection needs several turns while the room catches up.
    pings = 8
    server.send_signal(signal.SIGSTOP)
    try:
        time.sleep(0.1)
        client.send_bytes((b'{"ping":{}}'.ljust(4095) + b"\n") * pings)
    finally:
        server.send_signal(signal.SIGCONT)

    while "pong" not in client.receive():
        pass
    ticks_between = 0
    for _ in range(pings - 1):
        while "pong" not in client.receive():
            ticks_between += 1
    assert ticks_between < 50
