"""The protocol's requests, as methods."""

import json
import math
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from google.protobuf import struct_pb2

from camrig._session import Session
from camrig.controls import Controls
from camrig.v1 import camrig_pb2 as pb

Param: TypeAlias = bool | float | str | Sequence["Param"] | Mapping[str, "Param"] | None

_PROTOCOL_VERSION = 1

# The most that Protobuf adds to a list of target updates (with their time), and to each update.
_BATCH_OVERHEAD_BYTES = 13
_UPDATE_OVERHEAD_BYTES = 3


class Latency(NamedTuple):
    """What a ping found, in seconds."""

    round_trip: float
    room_time: float  # When the answer arrived.


def connect(
    host: str = "127.0.0.1",
    port: int = 7760,
    *,
    room: str = "main",
    frame: str = "gltf",
    clock: str = "",
    token: str = "",
    tick_rate: int | None = None,
    udp: bool = False,
    timeout: float = 5,
) -> "Client":
    """Joins a room. `room` to `tick_rate` are the fields of `Hello` in camrig.proto.

    With `udp`, targets, input, pings and frames travel as datagrams. `timeout` bounds the wait for
    each reply, in seconds.
    """
    hello = pb.Hello(
        version=_PROTOCOL_VERSION,
        room=room,
        frame=frame,
        clock=clock,
        token=token,
        tick_rate=tick_rate,
    )
    return Client(Session(host, port, hello, udp, timeout))


class Client:
    """A connection to one room, made by `connect`. It starts no thread and is not thread-safe.

    A request waits for its reply, and raises ServerError if it is refused. Targets and input have
    no reply: their errors are raised later, by `poll`, `frames`, `send_targets` or `Controls.send`.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._controls: dict[tuple[str, str], Controls] = {}

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Leaves the room. Cameras and targets stay in it."""
        self._session.close()

    @property
    def tick_rate(self) -> int:
        return self._session.welcome.tick_rate

    @property
    def id(self) -> int:
        """This client's number, as `Pose.driver` gives it."""
        return self._session.welcome.client

    def set_camera(self, name: str, rig: str = "", *, cut: bool = False, **params: Param) -> None:
        """Creates a camera, or changes only what is named. None restores a parameter's default."""
        request = pb.SetCamera(name=name, rig=rig, params=_to_struct(params), cut=cut)
        self._session.request(pb.ClientMessage(set_camera=request))

    def remove_camera(self, name: str) -> None:
        self._session.request(pb.ClientMessage(remove_camera=pb.RemoveCamera(name=name)))
        self._controls.pop((name, ""), None)

    def set_target(self, name: str, mover: str = "", **params: Param) -> None:
        """Creates or changes a target that the server moves."""
        request = pb.SetTarget(name=name, mover=mover, params=_to_struct(params))
        self._session.request(pb.ClientMessage(set_target=request))

    def remove_target(self, name: str) -> None:
        self._session.request(pb.ClientMessage(remove_target=pb.RemoveTarget(name=name)))
        self._controls.pop(("", name), None)

    def send_targets(self, updates: Iterable[pb.TargetUpdate], time: float | None = None) -> None:
        """Says where any number of targets are at `time`, in seconds on the source clock."""
        batches = _split(updates, self._session.max_message_bytes - _BATCH_OVERHEAD_BYTES)
        self._session.send(
            *(pb.ClientMessage(targets=pb.Targets(time=time, updates=batch)) for batch in batches)
        )

    def controls(self, *, camera: str = "", target: str = "") -> Controls:
        """The controls of a camera, or of a target with a mover: one object until it is removed."""
        if bool(camera) == bool(target):
            raise ValueError("name either a camera or a target")
        if (camera, target) not in self._controls:
            self._controls[camera, target] = Controls(self._session.send, camera, target)
        return self._controls[camera, target]

    def subscribe(
        self, *cameras: str, all: bool = False, allow_missing: bool = False, targets: bool = False
    ) -> None:
        """Replaces the subscription. With no arguments, ends it."""
        request = pb.Subscribe(
            cameras=cameras,
            all=all,
            allow_missing=allow_missing,
            targets=targets,
            udp=self._session.udp,
        )
        self._session.request(pb.ClientMessage(subscribe=request))

    def poll(self, timeout: float = 0) -> list[pb.Frame]:
        """The frames since the last call, oldest first. Waits up to `timeout` if there are none."""
        self._session.wait_for_frames(timeout)
        frames = list(self._session.frames)
        self._session.frames.clear()
        return frames

    def frames(self, timeout: float = math.inf) -> Iterator[pb.Frame]:
        """Yields frames as they come. Raises TimeoutError if none does for `timeout` seconds."""
        while self._session.wait_for_frames(timeout):
            yield self._session.frames.popleft()
        raise TimeoutError(f"no frame came within {timeout} s")

    def describe(self, *, skip_catalogue: bool = False) -> pb.Description:
        """The room's cameras and targets, and the rigs and movers with their parameters."""
        request = pb.Describe(skip_catalogue=skip_catalogue)
        return self._session.request(pb.ClientMessage(describe=request)).description

    def ping(self) -> Latency:
        pong = self._session.ping()
        round_trip = time.perf_counter() - pong.client_time
        return Latency(round_trip, pong.room_time + round_trip / 2)


def _to_struct(params: Mapping[str, Param]) -> struct_pb2.Struct:
    struct = struct_pb2.Struct()
    # Struct takes only lists and dicts. JSON makes those of tuples, and of engines' vector types.
    struct.update(json.loads(json.dumps(params, default=list)))
    return struct


def _split(updates: Iterable[pb.TargetUpdate], max_bytes: int) -> Iterator[list[pb.TargetUpdate]]:
    batch: list[pb.TargetUpdate] = []
    batch_bytes = 0
    for update in updates:
        update_bytes = update.ByteSize() + _UPDATE_OVERHEAD_BYTES
        if batch and batch_bytes + update_bytes > max_bytes:
            yield batch
            batch, batch_bytes = [], 0
        batch.append(update)
        batch_bytes += update_bytes
    if batch:
        yield batch
