"""What a client may do."""

from enum import IntEnum

from camrig.v1 import camrig_pb2 as pb


class Role(IntEnum):
    """`Role` in camrig.proto. A role from a newer server reads as UNKNOWN."""

    UNKNOWN = pb.ROLE_UNKNOWN
    SPECTATOR = pb.SPECTATOR
    FEEDER = pb.FEEDER
    OPERATOR = pb.OPERATOR

    @classmethod
    def _missing_(cls, value: object) -> "Role":
        return cls.UNKNOWN
