"""The protocol's requests, as methods."""

import json
import math
import os
import ssl
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeAlias

from google.protobuf import struct_pb2

from camrig import _level, _look
from camrig._link import Link, State
from camrig._replay import ReplayRequests
from camrig._session import Session
from camrig._tcp import Address
from camrig.controls import Controls
from camrig.errors import ServerError
from camrig.roles import Role
from camrig.sampler import DEFAULT_BUFFER, Sample
from camrig.v1 import camrig_pb2 as pb

Param: TypeAlias = bool | float | str | Sequence["Param"] | Mapping[str, "Param"] | None
StateHandler: TypeAlias = Callable[["Client", State], None]
StaleHandler: TypeAlias = Callable[["Client", bool], None]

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
    tls: bool | ssl.SSLContext = False,
    tls_ca: str | os.PathLike[str] | None = None,
    udp: bool = False,
    timeout: float = 5,
    buffer: float = DEFAULT_BUFFER,
    on_state: StateHandler | None = None,
    on_stale: StaleHandler | None = None,
) -> "Client":
    """Joins a room. `room` to `tick_rate` are the fields of `Hello` in camrig.proto.

    With `tls`, the server's certificate must be for `host`, and from an authority that the system
    trusts. `tls_ca` names a PEM file of those to trust instead, and turns `tls` on.

    With `udp`, targets, input, pings and frames travel as datagrams, which are never encrypted.
    `timeout` bounds the wait for each reply, and `buffer` is how far `sample` stays behind the
    stream, both in seconds.

    `on_state(client, state)` hears of each change of state, from within one of your own calls. Make
    your cameras when it is CONNECTED, and they will be made again after the server restarts.
    `on_stale(client, stale)` hears when `stale` changes, from within a call that reads poses.
    """
    hello = pb.Hello(
        version=_PROTOCOL_VERSION,
        room=room,
        frame=frame,
        clock=clock,
        token=token,
        tick_rate=tick_rate,
    )
    address = Address(host.removeprefix("[").removesuffix("]"), port, _tls_context(tls, tls_ca))
    dial = partial(Session, address, hello, udp, timeout)
    return Client(dial, frame, buffer, on_state, on_stale)


class Client(ReplayRequests):
    """A connection to one room, made by `connect`. It is not thread-safe.

    A request waits for its reply, and raises ServerError if it is refused. Targets, input, events
    and `set_obstacle` have no reply: their errors are raised by a later call that reads poses or
    sends more of them.

    A lost connection is made again. Meanwhile, requests raise ConnectionError, and what has no
    reply is dropped.
    """

    def __init__(
        self,
        dial: Callable[[], Session],
        frame: str,
        buffer: float,
        on_state: StateHandler | None,
        on_stale: StaleHandler | None,
    ) -> None:
        self._frame = frame.lower() or "gltf"
        self._on_state = on_state
        self._on_stale = on_stale
        self._controls: dict[tuple[str, str], Controls] = {}
        self._level_unfinished = False  # The server may still hold parts of it.
        self._link = Link(dial, buffer, self._state_changed, self._stale_changed)
        try:
            self._link.open()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Leaves the room. Cameras and targets stay in it, but for a spectator's own cameras."""
        self._link.close()

    @property
    def state(self) -> State:
        """As of your last call: the client only looks at its sockets during one."""
        return self._link.state

    @property
    def failure(self) -> Exception | None:
        """Why the state is LOST or REFUSED. It is a ServerError if the server gave a reason."""
        return self._link.failure

    @property
    def stale(self) -> bool:
        """Whether a relay says that the room's frames have stopped. The subscription stands."""
        return self._link.stream.stale

    @property
    def stale_cause(self) -> str:
        """Why the stream is stale, for people, and otherwise empty."""
        return self._link.stream.cause

    @property
    def tick_rate(self) -> int:
        return self._link.session.welcome.tick_rate

    @property
    def id(self) -> int:
        """This client's number, as `Pose.driver` gives it. Each connection has a new one."""
        return self._link.session.welcome.client

    @property
    def role(self) -> Role:
        """It may differ from one connection to the next, as may the next three."""
        return Role(self._link.session.welcome.role)

    @property
    def spectator_delay(self) -> float:
        """For a spectator: nothing that it is shown is newer than this many seconds."""
        return self._link.session.welcome.spectator_delay

    @property
    def spectator_cameras(self) -> int:
        """For a spectator: how many cameras it may make. They end with the connection."""
        return self._link.session.welcome.spectator_cameras

    @property
    def idle_time(self) -> float:
        """The seconds after which the server closes an idle connection. The client pings sooner."""
        return self._link.session.welcome.idle_time

    def set_camera(self, name: str, rig: str = "", *, cut: bool = False, **params: Param) -> None:
        """Creates a camera, or changes only what is named. None restores a parameter's default."""
        request = pb.SetCamera(name=name, rig=rig, params=_to_struct(params), cut=cut)
        self._link.request(pb.ClientMessage(set_camera=request))

    def remove_camera(self, name: str) -> None:
        self._link.request(pb.ClientMessage(remove_camera=pb.RemoveCamera(name=name)))
        self._controls.pop((name, ""), None)

    def take(self, director: str, camera: str = "", blend: float = 0) -> None:
        """Puts `camera` on air, by a cut or a blend of that many seconds. "" hands back."""
        self.set_camera(director, take=camera, take_blend=blend)

    def set_target(self, name: str, mover: str = "", **params: Param) -> None:
        """Creates or changes a target that the server moves."""
        request = pb.SetTarget(name=name, mover=mover, params=_to_struct(params))
        self._link.request(pb.ClientMessage(set_target=request))

    def remove_target(self, name: str) -> None:
        self._link.request(pb.ClientMessage(remove_target=pb.RemoveTarget(name=name)))
        self._controls.pop(("", name), None)

    def send_targets(self, updates: Iterable[pb.TargetUpdate], time: float | None = None) -> None:
        """Says where any number of targets are at `time`, in seconds on the source clock."""
        batches = _split(updates, self._link.session.max_message_bytes - _BATCH_OVERHEAD_BYTES)
        self._link.send(
            *(pb.ClientMessage(targets=pb.Targets(time=time, updates=batch)) for batch in batches)
        )

    def send_event(
        self,
        kind: str,
        subject: str = "",
        other: str = "",
        *,
        time: float | None = None,
        priority: float = 1,
        impulse: float = 0,
        position: Iterable[float] = (),
    ) -> None:
        """Tells directors of what `subject` does to `other` at `time`, or else now."""
        event = pb.Event(
            kind=kind,
            subject=subject,
            other=other,
            time=time,
            priority=priority,
            impulse=impulse,
            position=position,
        )
        self._link.send(pb.ClientMessage(event=event))

    def set_level(
        self, vertices: Sequence[Sequence[float]], triangles: Sequence[Sequence[int]]
    ) -> None:
        """Replaces the room's level, or with both empty removes it. Waits until it is in force.

        Each vertex is (x, y, z), and each triangle is three indices into `vertices`.
        """
        _level.check(vertices, triangles)
        if self._level_unfinished:
            with suppress(ServerError):
                self._link.request(pb.ClientMessage(set_level=_level.DROP_HELD_PARTS))
        self._level_unfinished = True
        indexing = len(triangles) * _level.INDEXING_SECONDS_PER_TRIANGLE
        for part in _level.parts(vertices, triangles):
            self._link.request(pb.ClientMessage(set_level=part), 0 if part.more else indexing)
        self._level_unfinished = False

    def set_obstacle(self, obstacle: pb.Obstacle, time: float | None = None) -> None:
        """Creates, moves or replaces an obstacle. It does not wait, so call it on every frame."""
        self._link.send(pb.ClientMessage(set_obstacle=pb.SetObstacle(obstacle=obstacle, time=time)))

    def remove_obstacle(self, name: str) -> None:
        self._link.request(pb.ClientMessage(remove_obstacle=pb.RemoveObstacle(name=name)))

    def controls(self, *, camera: str = "", target: str = "") -> Controls:
        """The controls of a camera, or of a target with a mover: one object until it is removed."""
        if bool(camera) == bool(target):
            raise ValueError("name either a camera or a target")
        if (camera, target) not in self._controls:
            self._controls[camera, target] = Controls(self._link.send, camera, target)
        return self._controls[camera, target]

    def subscribe(
        self,
        *cameras: str,
        all: bool = False,
        allow_missing: bool = False,
        targets: bool = False,
        pose_rate: float = 0,
        batch_time: float = 0,
    ) -> None:
        """Replaces the subscription. With no arguments, ends it.

        `pose_rate` and `batch_time` ask for fewer packets, and `sample` stays further back to suit.
        """
        request = pb.Subscribe(
            cameras=cameras,
            all=all,
            allow_missing=allow_missing,
            targets=targets,
            udp=self._link.session.udp,
            pose_rate=pose_rate,
            batch_time=batch_time,
        )
        self._link.subscribe(request)

    def poll(self, timeout: float = 0) -> list[pb.Frame]:
        """The frames since the last call, oldest first. Waits up to `timeout` if there are none."""
        self._link.read(timeout)
        frames = list(self._link.frames)
        self._link.frames.clear()
        return frames

    def frames(self, timeout: float = math.inf) -> Iterator[pb.Frame]:
        """Yields frames as they come. Raises TimeoutError if none does for `timeout` seconds."""
        while True:
            self._link.read(timeout)
            if not self._link.frames:
                why = f"; the stream is stale: {self.stale_cause}" if self.stale else ""
                raise TimeoutError(f"no frame came within {timeout} s{why}")
            yield self._link.frames.popleft()

    def sample(self, camera: str, now: float | None = None) -> Sample | None:
        """The pose to draw now, or None until the camera has sent one on this connection.

        To draw several cameras at one instant, give each the same `time.perf_counter()`.
        """
        self._link.read()
        return self._link.sampler.sample(camera, time.perf_counter() if now is None else now)

    def predict_look(
        self,
        camera: str,
        *,
        sensitivity: float = 1,
        invert_y: bool = False,
        pivot_distance: float = 0,
        pitch_limits: tuple[float, float] = (-90, 90),
    ) -> Sample | None:
        """As `sample`, but facing where the camera will once it has this client's look input.

        The options repeat the camera's parameters. For a rig that orbits, `pivot_distance` is its
        distance, and `pitch_limits` are (-max_elevation, -min_elevation).
        """
        sample, newest = self.sample(camera), self._link.sampler.newest(camera)
        if sample is None or newest is None:
            return None
        yaw = pitch = 0.0
        if newest.driver in (0, self.id):  # While another client drives, our input has no effect.
            yaw, pitch = self.controls(camera=camera).look_since(newest.input_sequence)
        axes = _look.AXES[self._frame]
        pitch *= -sensitivity if invert_y else sensitivity
        pitch = _look.limit_pitch(newest, axes, pitch, pitch_limits)
        orientation = _look.turned(newest, axes, yaw * sensitivity, pitch)
        # The pivot is the buffered one, so it moves smoothly and in step with the targets.
        _look.swing(sample.pose, axes, orientation, pivot_distance)
        return sample

    def describe(self, *, skip_catalogue: bool = False) -> pb.Description:
        """The room's cameras and targets, and the rigs and movers with their parameters."""
        request = pb.Describe(skip_catalogue=skip_catalogue)
        return self._link.request(pb.ClientMessage(describe=request)).description

    def ping(self) -> Latency:
        pong = self._link.ping()
        round_trip = time.perf_counter() - pong.client_time
        return Latency(round_trip, pong.room_time + round_trip / 2)

    def _state_changed(self, state: State) -> None:
        if state is State.CONNECTED:
            for controls in self._controls.values():
                controls._restart()
        if self._on_state:
            self._on_state(self, state)

    def _stale_changed(self, stale: bool) -> None:
        if self._on_stale:
            self._on_stale(self, stale)


def _tls_context(
    tls: bool | ssl.SSLContext, tls_ca: str | os.PathLike[str] | None
) -> ssl.SSLContext | None:
    if isinstance(tls, ssl.SSLContext):
        if tls_ca:
            raise ValueError("give either an SSLContext or tls_ca")
        return tls
    try:
        return ssl.create_default_context(cafile=tls_ca) if tls or tls_ca else None
    except OSError as error:  # It does not name the file.
        raise OSError(f"cannot read certificates from {tls_ca}: {error.strerror}") from error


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
