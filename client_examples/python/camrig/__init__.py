"""A client for the camrig camera server. Start with `connect`."""

from camrig._link import State
from camrig.client import Client, Latency, connect
from camrig.controls import Controls
from camrig.errors import ErrorCode, ServerError
from camrig.roles import Role
from camrig.sampler import Sample, Sampler
from camrig.v1.camrig_pb2 import (
    Description,
    Direction,
    Frame,
    Obstacle,
    Playback,
    Pose,
    Recording,
    TargetUpdate,
    Timeline,
)

__all__ = [
    "Client",
    "Controls",
    "Description",
    "Direction",
    "ErrorCode",
    "Frame",
    "Latency",
    "Obstacle",
    "Playback",
    "Pose",
    "Recording",
    "Role",
    "Sample",
    "Sampler",
    "ServerError",
    "State",
    "TargetUpdate",
    "Timeline",
    "connect",
]
