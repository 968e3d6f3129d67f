"""What the benchmarks read from the kernel, so that Python's own pace is in no figure."""

import os
import resource
import socket
import struct
from pathlib import Path
from typing import NamedTuple

SO_TIMESTAMPNS = 35  # Python has no name for it.


class Usage(NamedTuple):
    tick_cpu: float  # Microseconds, of the thread that ticks.
    other_cpu: float
    memory: int  # Resident bytes.


def usage_of(server):
    folder = Path(f"/proc/{server.pid}")
    cpu = {
        int(thread.name): int((thread / "schedstat").read_text().split()[0]) / 1000
        for thread in (folder / "task").iterdir()
    }
    pages = int((folder / "statm").read_text().split()[1])
    return Usage(cpu.pop(server.pid), sum(cpu.values()), pages * os.sysconf("SC_PAGESIZE"))


def allow_many_sockets():
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))


def stamp_arrivals(udp_socket):
    udp_socket.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)


def receive_stamped(udp_socket):
    """A datagram, and the time in seconds at which the kernel had it."""
    raw, notes, *_ = udp_socket.recvmsg(2048, 64)
    seconds, nanoseconds = struct.unpack("qq", notes[0][2])
    return raw, seconds + nanoseconds / 1e9
