"""Receives FreeD and OpenTrackIO, by their specifications and with no code of the server's."""

import json
import math
import socket
import struct
from itertools import accumulate
from typing import NamedTuple

from processes import PATIENCE


class FreeD(NamedTuple):
    camera_id: int
    angles: list  # Pan, tilt and roll, in degrees.
    position: list  # Metres.
    zoom: int
    focus: int
    raw: bytes


def decode_freed(raw):
    assert (len(raw), raw[0], raw[26:28], sum(raw) % 256) == (29, 0xD1, b"\0\0", 0x40), raw.hex()
    fields = [raw[at : at + 3] for at in range(2, 26, 3)]
    signed = [int.from_bytes(field, "big", signed=True) for field in fields]
    angles = [count / 32768 for count in signed[:3]]
    position = [count / 64 / 1000 for count in signed[3:6]]
    zoom, focus = (int.from_bytes(field, "big") for field in fields[6:])
    return FreeD(raw[1], angles, position, zoom, focus, raw)


class OpenTrackIO(NamedTuple):
    sequence: int
    body: dict
    raw: bytes

    @property
    def position(self):
        return [self.body["transforms"][-1]["translation"][axis] for axis in "xyz"]

    @property
    def angles(self):
        return [self.body["transforms"][-1]["rotation"][name] for name in ("pan", "tilt", "roll")]

    @property
    def time(self):
        stamp = self.body["timing"]["sampleTimestamp"]
        return stamp["seconds"] + stamp["nanoseconds"] / 1e9


def decode_opentrackio(raw):
    magic, reserved, encoding, sequence, offset, length, checksum = struct.unpack_from(
        ">4sBBHIHH", raw
    )
    payload = raw[16:]
    assert (magic, reserved, encoding, offset) == (b"OTrk", 0, 1, 0)
    assert (length >> 15, length & 0x7FFF) == (1, len(payload))
    sums = list(accumulate(raw[:14] + payload))
    assert divmod(checksum, 256) == (sum(sums) % 256, sums[-1] % 256)
    return OpenTrackIO(sequence, json.loads(payload), raw)


def view_of(heading, tilt, roll):
    """Forward and up, with Z up. A heading is clockwise from +Y, and a roll is so from behind."""
    heading, tilt, roll = map(math.radians, (heading, tilt, roll))
    ahead = (math.sin(heading), math.cos(heading))
    forward = [ahead[0] * math.cos(tilt), ahead[1] * math.cos(tilt), math.sin(tilt)]
    level_up = [-ahead[0] * math.sin(tilt), -ahead[1] * math.sin(tilt), math.cos(tilt)]
    right = [ahead[1], -ahead[0], 0]
    up = [u * math.cos(roll) + r * math.sin(roll) for u, r in zip(level_up, right, strict=True)]
    return forward + up


def view_of_intrinsic_zxy(pan, tilt, roll):
    """The same for right-handed turns about Z, the turned X and the turned Y."""

    def turned(vector):
        for degrees, (a, b) in ((roll, (2, 0)), (tilt, (1, 2)), (pan, (0, 1))):
            cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            vector[a], vector[b] = (
                cos * vector[a] - sin * vector[b],
                sin * vector[a] + cos * vector[b],
            )
        return vector

    return turned([0, 1, 0]) + turned([0, 0, 1])


def view_of_quaternion(x, y, z, w):
    """The same for a pose in the z_up frame: two columns of its matrix."""
    forward = [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)]
    return [*forward, 2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)]


class Receiver:
    def __init__(self, host="127.0.0.1", port=0):
        self.socket = socket.socket(
            socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM
        )
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        self.socket.settimeout(PATIENCE)
        self.socket.bind((host, port))
        self.port = self.socket.getsockname()[1]
        self.address = f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"

    def close(self):
        self.socket.close()

    def freed(self):
        return decode_freed(self.socket.recv(65536))

    def opentrackio(self):
        return decode_opentrackio(self.socket.recv(65536))

    def unread(self):
        """Takes the datagrams that are waiting."""
        datagrams = []
        self.socket.setblocking(False)
        try:
            while True:
                datagrams.append(self.socket.recv(65536))
        except BlockingIOError:
            return datagrams
        finally:
            self.socket.settimeout(PATIENCE)
