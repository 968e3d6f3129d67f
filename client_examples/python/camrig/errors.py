"""The server's refusals, as exceptions."""

from enum import IntEnum

from camrig.v1 import camrig_pb2 as pb


class ErrorCode(IntEnum):
    """`Error.Code` in camrig.proto. A code from a newer server reads as UNKNOWN."""

    UNKNOWN = pb.Error.UNKNOWN
    INVALID_ARGUMENT = pb.Error.INVALID_ARGUMENT
    NOT_FOUND = pb.Error.NOT_FOUND
    FAILED_PRECONDITION = pb.Error.FAILED_PRECONDITION
    RESOURCE_EXHAUSTED = pb.Error.RESOURCE_EXHAUSTED
    UNAVAILABLE = pb.Error.UNAVAILABLE
    UNAUTHENTICATED = pb.Error.UNAUTHENTICATED
    PERMISSION_DENIED = pb.Error.PERMISSION_DENIED

    @classmethod
    def _missing_(cls, value: object) -> "ErrorCode":
        return cls.UNKNOWN


class ServerError(Exception):
    """The server refused a message, which changed nothing, or it is ending the connection."""

    def __init__(self, error: pb.Error) -> None:
        super().__init__(error.message)
        self.code = ErrorCode(error.code)
        self.message = error.message
        self.field = error.field
        self.limit = error.limit
        self.closing = error.closing
