from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
FEEDER: Role
OPERATOR: Role
ROLE_UNKNOWN: Role
SPECTATOR: Role

class Attach(_message.Message):
    __slots__ = ["nonce"]
    NONCE_FIELD_NUMBER: _ClassVar[int]
    nonce: bytes
    def __init__(self, nonce: _Optional[bytes] = ...) -> None: ...

class Attached(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class CameraInfo(_message.Message):
    __slots__ = ["name", "own", "params", "pose", "recorded", "rig"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OWN_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    RECORDED_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    name: str
    own: bool
    params: _struct_pb2.Struct
    pose: Pose
    recorded: bool
    rig: str
    def __init__(self, name: _Optional[str] = ..., rig: _Optional[str] = ..., params: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., pose: _Optional[_Union[Pose, _Mapping]] = ..., recorded: bool = ..., own: bool = ...) -> None: ...

class Challenge(_message.Message):
    __slots__ = ["nonce"]
    NONCE_FIELD_NUMBER: _ClassVar[int]
    nonce: bytes
    def __init__(self, nonce: _Optional[bytes] = ...) -> None: ...

class ClientMessage(_message.Message):
    __slots__ = ["attach", "describe", "event", "get_level", "get_timeline", "hello", "id", "input", "ping", "record", "remove_camera", "remove_obstacle", "remove_target", "set_camera", "set_level", "set_obstacle", "set_playback", "set_playhead", "set_target", "subscribe", "targets"]
    ATTACH_FIELD_NUMBER: _ClassVar[int]
    DESCRIBE_FIELD_NUMBER: _ClassVar[int]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    GET_LEVEL_FIELD_NUMBER: _ClassVar[int]
    GET_TIMELINE_FIELD_NUMBER: _ClassVar[int]
    HELLO_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    PING_FIELD_NUMBER: _ClassVar[int]
    RECORD_FIELD_NUMBER: _ClassVar[int]
    REMOVE_CAMERA_FIELD_NUMBER: _ClassVar[int]
    REMOVE_OBSTACLE_FIELD_NUMBER: _ClassVar[int]
    REMOVE_TARGET_FIELD_NUMBER: _ClassVar[int]
    SET_CAMERA_FIELD_NUMBER: _ClassVar[int]
    SET_LEVEL_FIELD_NUMBER: _ClassVar[int]
    SET_OBSTACLE_FIELD_NUMBER: _ClassVar[int]
    SET_PLAYBACK_FIELD_NUMBER: _ClassVar[int]
    SET_PLAYHEAD_FIELD_NUMBER: _ClassVar[int]
    SET_TARGET_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIBE_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    attach: Attach
    describe: Describe
    event: Event
    get_level: GetLevel
    get_timeline: GetTimeline
    hello: Hello
    id: int
    input: Input
    ping: Ping
    record: Record
    remove_camera: RemoveCamera
    remove_obstacle: RemoveObstacle
    remove_target: RemoveTarget
    set_camera: SetCamera
    set_level: SetLevel
    set_obstacle: SetObstacle
    set_playback: SetPlayback
    set_playhead: SetPlayhead
    set_target: SetTarget
    subscribe: Subscribe
    targets: Targets
    def __init__(self, id: _Optional[int] = ..., targets: _Optional[_Union[Targets, _Mapping]] = ..., input: _Optional[_Union[Input, _Mapping]] = ..., ping: _Optional[_Union[Ping, _Mapping]] = ..., attach: _Optional[_Union[Attach, _Mapping]] = ..., hello: _Optional[_Union[Hello, _Mapping]] = ..., subscribe: _Optional[_Union[Subscribe, _Mapping]] = ..., describe: _Optional[_Union[Describe, _Mapping]] = ..., set_camera: _Optional[_Union[SetCamera, _Mapping]] = ..., remove_camera: _Optional[_Union[RemoveCamera, _Mapping]] = ..., set_target: _Optional[_Union[SetTarget, _Mapping]] = ..., remove_target: _Optional[_Union[RemoveTarget, _Mapping]] = ..., event: _Optional[_Union[Event, _Mapping]] = ..., set_level: _Optional[_Union[SetLevel, _Mapping]] = ..., get_level: _Optional[_Union[GetLevel, _Mapping]] = ..., set_obstacle: _Optional[_Union[SetObstacle, _Mapping]] = ..., remove_obstacle: _Optional[_Union[RemoveObstacle, _Mapping]] = ..., set_playhead: _Optional[_Union[SetPlayhead, _Mapping]] = ..., set_playback: _Optional[_Union[SetPlayback, _Mapping]] = ..., get_timeline: _Optional[_Union[GetTimeline, _Mapping]] = ..., record: _Optional[_Union[Record, _Mapping]] = ...) -> None: ...

class Cut(_message.Message):
    __slots__ = ["direction", "time"]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    direction: Direction
    time: float
    def __init__(self, time: _Optional[float] = ..., direction: _Optional[_Union[Direction, _Mapping]] = ...) -> None: ...

class Datagram(_message.Message):
    __slots__ = ["client", "message", "sequence", "tag"]
    CLIENT_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    client: int
    message: bytes
    sequence: int
    tag: bytes
    def __init__(self, client: _Optional[int] = ..., sequence: _Optional[int] = ..., message: _Optional[bytes] = ..., tag: _Optional[bytes] = ...) -> None: ...

class Describe(_message.Message):
    __slots__ = ["skip_catalogue"]
    SKIP_CATALOGUE_FIELD_NUMBER: _ClassVar[int]
    skip_catalogue: bool
    def __init__(self, skip_catalogue: bool = ...) -> None: ...

class Description(_message.Message):
    __slots__ = ["cameras", "history", "level", "movers", "obstacles", "playback", "rigs", "room", "rooms", "targets", "tick", "tick_rate"]
    CAMERAS_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    MOVERS_FIELD_NUMBER: _ClassVar[int]
    OBSTACLES_FIELD_NUMBER: _ClassVar[int]
    PLAYBACK_FIELD_NUMBER: _ClassVar[int]
    RIGS_FIELD_NUMBER: _ClassVar[int]
    ROOMS_FIELD_NUMBER: _ClassVar[int]
    ROOM_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TICK_RATE_FIELD_NUMBER: _ClassVar[int]
    cameras: _containers.RepeatedCompositeFieldContainer[CameraInfo]
    history: float
    level: int
    movers: _containers.RepeatedCompositeFieldContainer[Kind]
    obstacles: _containers.RepeatedCompositeFieldContainer[Obstacle]
    playback: Playback
    rigs: _containers.RepeatedCompositeFieldContainer[Kind]
    room: str
    rooms: _containers.RepeatedScalarFieldContainer[str]
    targets: _containers.RepeatedCompositeFieldContainer[TargetInfo]
    tick: int
    tick_rate: int
    def __init__(self, room: _Optional[str] = ..., tick_rate: _Optional[int] = ..., tick: _Optional[int] = ..., cameras: _Optional[_Iterable[_Union[CameraInfo, _Mapping]]] = ..., targets: _Optional[_Iterable[_Union[TargetInfo, _Mapping]]] = ..., rigs: _Optional[_Iterable[_Union[Kind, _Mapping]]] = ..., movers: _Optional[_Iterable[_Union[Kind, _Mapping]]] = ..., rooms: _Optional[_Iterable[str]] = ..., level: _Optional[int] = ..., obstacles: _Optional[_Iterable[_Union[Obstacle, _Mapping]]] = ..., history: _Optional[float] = ..., playback: _Optional[_Union[Playback, _Mapping]] = ...) -> None: ...

class Direction(_message.Message):
    __slots__ = ["event", "framing", "other", "reason", "since", "source", "subject"]
    class Reason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    EVENT: Direction.Reason
    EVENT_FIELD_NUMBER: _ClassVar[int]
    FRAMING_FIELD_NUMBER: _ClassVar[int]
    INTEREST: Direction.Reason
    OPENING: Direction.Reason
    OTHER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_GONE: Direction.Reason
    TAKE: Direction.Reason
    UNKNOWN: Direction.Reason
    VARIETY: Direction.Reason
    VIEW_LOST: Direction.Reason
    event: str
    framing: str
    other: str
    reason: Direction.Reason
    since: float
    source: str
    subject: str
    def __init__(self, source: _Optional[str] = ..., framing: _Optional[str] = ..., subject: _Optional[str] = ..., other: _Optional[str] = ..., reason: _Optional[_Union[Direction.Reason, str]] = ..., event: _Optional[str] = ..., since: _Optional[float] = ...) -> None: ...

class Error(_message.Message):
    __slots__ = ["closing", "code", "field", "limit", "message"]
    class Code(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    CLOSING_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    FAILED_PRECONDITION: Error.Code
    FIELD_FIELD_NUMBER: _ClassVar[int]
    INVALID_ARGUMENT: Error.Code
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    NOT_FOUND: Error.Code
    PERMISSION_DENIED: Error.Code
    RESOURCE_EXHAUSTED: Error.Code
    UNAUTHENTICATED: Error.Code
    UNAVAILABLE: Error.Code
    UNKNOWN: Error.Code
    closing: bool
    code: Error.Code
    field: str
    limit: str
    message: str
    def __init__(self, code: _Optional[_Union[Error.Code, str]] = ..., message: _Optional[str] = ..., field: _Optional[str] = ..., closing: bool = ..., limit: _Optional[str] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ["impulse", "kind", "other", "position", "priority", "subject", "time"]
    IMPULSE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    impulse: float
    kind: str
    other: str
    position: _containers.RepeatedScalarFieldContainer[float]
    priority: float
    subject: str
    time: float
    def __init__(self, time: _Optional[float] = ..., kind: _Optional[str] = ..., subject: _Optional[str] = ..., other: _Optional[str] = ..., priority: _Optional[float] = ..., impulse: _Optional[float] = ..., position: _Optional[_Iterable[float]] = ...) -> None: ...

class FeedCounts(_message.Message):
    __slots__ = ["dropped", "gaps", "outliers", "reordered", "repeats", "samples", "teleports"]
    DROPPED_FIELD_NUMBER: _ClassVar[int]
    GAPS_FIELD_NUMBER: _ClassVar[int]
    OUTLIERS_FIELD_NUMBER: _ClassVar[int]
    REORDERED_FIELD_NUMBER: _ClassVar[int]
    REPEATS_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    TELEPORTS_FIELD_NUMBER: _ClassVar[int]
    dropped: int
    gaps: int
    outliers: int
    reordered: int
    repeats: int
    samples: int
    teleports: int
    def __init__(self, samples: _Optional[int] = ..., repeats: _Optional[int] = ..., outliers: _Optional[int] = ..., teleports: _Optional[int] = ..., gaps: _Optional[int] = ..., reordered: _Optional[int] = ..., dropped: _Optional[int] = ...) -> None: ...

class Frame(_message.Message):
    __slots__ = ["earlier", "part", "parts", "poses", "tick"]
    EARLIER_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    POSES_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    earlier: _containers.RepeatedCompositeFieldContainer[Frame]
    part: int
    parts: int
    poses: _containers.RepeatedCompositeFieldContainer[Pose]
    tick: int
    def __init__(self, tick: _Optional[int] = ..., poses: _Optional[_Iterable[_Union[Pose, _Mapping]]] = ..., part: _Optional[int] = ..., parts: _Optional[int] = ..., earlier: _Optional[_Iterable[_Union[Frame, _Mapping]]] = ...) -> None: ...

class GetLevel(_message.Message):
    __slots__ = ["part"]
    PART_FIELD_NUMBER: _ClassVar[int]
    part: int
    def __init__(self, part: _Optional[int] = ...) -> None: ...

class GetTimeline(_message.Message):
    __slots__ = ["camera"]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    FROM_FIELD_NUMBER: _ClassVar[int]
    camera: str
    def __init__(self, camera: _Optional[str] = ..., **kwargs) -> None: ...

class Hello(_message.Message):
    __slots__ = ["clock", "frame", "room", "tick_rate", "token", "version"]
    CLOCK_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    ROOM_FIELD_NUMBER: _ClassVar[int]
    TICK_RATE_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    clock: str
    frame: str
    room: str
    tick_rate: int
    token: str
    version: int
    def __init__(self, version: _Optional[int] = ..., room: _Optional[str] = ..., token: _Optional[str] = ..., frame: _Optional[str] = ..., clock: _Optional[str] = ..., tick_rate: _Optional[int] = ...) -> None: ...

class Input(_message.Message):
    __slots__ = ["camera", "look", "move", "pan", "roll", "sequence", "target", "zoom"]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    LOOK_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    PAN_FIELD_NUMBER: _ClassVar[int]
    ROLL_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    ZOOM_FIELD_NUMBER: _ClassVar[int]
    camera: str
    look: _containers.RepeatedScalarFieldContainer[float]
    move: _containers.RepeatedScalarFieldContainer[float]
    pan: _containers.RepeatedScalarFieldContainer[float]
    roll: float
    sequence: int
    target: str
    zoom: float
    def __init__(self, camera: _Optional[str] = ..., target: _Optional[str] = ..., sequence: _Optional[int] = ..., look: _Optional[_Iterable[float]] = ..., roll: _Optional[float] = ..., zoom: _Optional[float] = ..., pan: _Optional[_Iterable[float]] = ..., move: _Optional[_Iterable[float]] = ...) -> None: ...

class Kind(_message.Message):
    __slots__ = ["inputs", "name", "parameters", "summary"]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    inputs: _containers.RepeatedScalarFieldContainer[str]
    name: str
    parameters: _containers.RepeatedCompositeFieldContainer[Parameter]
    summary: str
    def __init__(self, name: _Optional[str] = ..., summary: _Optional[str] = ..., parameters: _Optional[_Iterable[_Union[Parameter, _Mapping]]] = ..., inputs: _Optional[_Iterable[str]] = ...) -> None: ...

class LevelPart(_message.Message):
    __slots__ = ["level", "mesh", "part", "parts"]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    MESH_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    level: int
    mesh: Mesh
    part: int
    parts: int
    def __init__(self, level: _Optional[int] = ..., part: _Optional[int] = ..., parts: _Optional[int] = ..., mesh: _Optional[_Union[Mesh, _Mapping]] = ...) -> None: ...

class Mesh(_message.Message):
    __slots__ = ["triangles", "vertices"]
    TRIANGLES_FIELD_NUMBER: _ClassVar[int]
    VERTICES_FIELD_NUMBER: _ClassVar[int]
    triangles: _containers.RepeatedScalarFieldContainer[int]
    vertices: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, vertices: _Optional[_Iterable[float]] = ..., triangles: _Optional[_Iterable[int]] = ...) -> None: ...

class Obstacle(_message.Message):
    __slots__ = ["height", "name", "orientation", "position", "radius", "shape", "size", "target"]
    class Shape(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    BOX: Obstacle.Shape
    CAPSULE: Obstacle.Shape
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    SPHERE: Obstacle.Shape
    TARGET_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN: Obstacle.Shape
    height: float
    name: str
    orientation: _containers.RepeatedScalarFieldContainer[float]
    position: _containers.RepeatedScalarFieldContainer[float]
    radius: float
    shape: Obstacle.Shape
    size: _containers.RepeatedScalarFieldContainer[float]
    target: str
    def __init__(self, name: _Optional[str] = ..., shape: _Optional[_Union[Obstacle.Shape, str]] = ..., position: _Optional[_Iterable[float]] = ..., orientation: _Optional[_Iterable[float]] = ..., size: _Optional[_Iterable[float]] = ..., radius: _Optional[float] = ..., height: _Optional[float] = ..., target: _Optional[str] = ...) -> None: ...

class Ok(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Parameter(_message.Message):
    __slots__ = ["choices", "default_value", "fields", "help", "max", "min", "name", "required", "type", "unit", "usual_max", "usual_min"]
    class Type(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    BOOLEAN: Parameter.Type
    CAMERA: Parameter.Type
    CHOICE: Parameter.Type
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_VALUE_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    LIST: Parameter.Type
    MAX_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NUMBER: Parameter.Type
    POINTS: Parameter.Type
    REQUIRED_FIELD_NUMBER: _ClassVar[int]
    TARGET: Parameter.Type
    TYPE_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN: Parameter.Type
    USUAL_MAX_FIELD_NUMBER: _ClassVar[int]
    USUAL_MIN_FIELD_NUMBER: _ClassVar[int]
    VECTOR: Parameter.Type
    choices: _containers.RepeatedScalarFieldContainer[str]
    default_value: _struct_pb2.Value
    fields: _containers.RepeatedCompositeFieldContainer[Parameter]
    help: str
    max: float
    min: float
    name: str
    required: bool
    type: Parameter.Type
    unit: str
    usual_max: float
    usual_min: float
    def __init__(self, name: _Optional[str] = ..., type: _Optional[_Union[Parameter.Type, str]] = ..., unit: _Optional[str] = ..., help: _Optional[str] = ..., default_value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ..., required: bool = ..., min: _Optional[float] = ..., max: _Optional[float] = ..., usual_min: _Optional[float] = ..., usual_max: _Optional[float] = ..., choices: _Optional[_Iterable[str]] = ..., fields: _Optional[_Iterable[_Union[Parameter, _Mapping]]] = ...) -> None: ...

class Ping(_message.Message):
    __slots__ = ["client_time"]
    CLIENT_TIME_FIELD_NUMBER: _ClassVar[int]
    client_time: float
    def __init__(self, client_time: _Optional[float] = ...) -> None: ...

class Playback(_message.Message):
    __slots__ = ["end", "loop", "paused", "speed", "start", "time"]
    END_FIELD_NUMBER: _ClassVar[int]
    LOOP_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    end: float
    loop: bool
    paused: bool
    speed: float
    start: float
    time: float
    def __init__(self, time: _Optional[float] = ..., paused: bool = ..., speed: _Optional[float] = ..., loop: bool = ..., start: _Optional[float] = ..., end: _Optional[float] = ...) -> None: ...

class Pong(_message.Message):
    __slots__ = ["client_time", "room_time"]
    CLIENT_TIME_FIELD_NUMBER: _ClassVar[int]
    ROOM_TIME_FIELD_NUMBER: _ClassVar[int]
    client_time: float
    room_time: float
    def __init__(self, client_time: _Optional[float] = ..., room_time: _Optional[float] = ...) -> None: ...

class Pose(_message.Message):
    __slots__ = ["angular_velocity", "camera", "cut", "direction", "driver", "fov", "input_sequence", "local_orientation", "obstacles", "orientation", "position", "rate", "replay", "source_time", "status", "targets", "time", "velocity"]
    class Status(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    CUT_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    DRIVER_FIELD_NUMBER: _ClassVar[int]
    FOV_FIELD_NUMBER: _ClassVar[int]
    HOLDING: Pose.Status
    INPUT_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    LOCAL_ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    OBSTACLES_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    REPLAY_FIELD_NUMBER: _ClassVar[int]
    SOURCE_TIME_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    TARGET_LOST: Pose.Status
    TIME_FIELD_NUMBER: _ClassVar[int]
    TRACKING: Pose.Status
    UNKNOWN: Pose.Status
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    angular_velocity: _containers.RepeatedScalarFieldContainer[float]
    camera: str
    cut: int
    direction: Direction
    driver: int
    fov: float
    input_sequence: int
    local_orientation: _containers.RepeatedScalarFieldContainer[float]
    obstacles: _containers.RepeatedCompositeFieldContainer[Obstacle]
    orientation: _containers.RepeatedScalarFieldContainer[float]
    position: _containers.RepeatedScalarFieldContainer[float]
    rate: float
    replay: bool
    source_time: float
    status: Pose.Status
    targets: _containers.RepeatedCompositeFieldContainer[TargetPose]
    time: float
    velocity: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, camera: _Optional[str] = ..., time: _Optional[float] = ..., position: _Optional[_Iterable[float]] = ..., orientation: _Optional[_Iterable[float]] = ..., fov: _Optional[float] = ..., cut: _Optional[int] = ..., status: _Optional[_Union[Pose.Status, str]] = ..., velocity: _Optional[_Iterable[float]] = ..., angular_velocity: _Optional[_Iterable[float]] = ..., rate: _Optional[float] = ..., source_time: _Optional[float] = ..., driver: _Optional[int] = ..., input_sequence: _Optional[int] = ..., targets: _Optional[_Iterable[_Union[TargetPose, _Mapping]]] = ..., local_orientation: _Optional[_Iterable[float]] = ..., direction: _Optional[_Union[Direction, _Mapping]] = ..., obstacles: _Optional[_Iterable[_Union[Obstacle, _Mapping]]] = ..., replay: bool = ...) -> None: ...

class Record(_message.Message):
    __slots__ = ["action", "seconds"]
    class Action(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    ACTION_FIELD_NUMBER: _ClassVar[int]
    SAVE: Record.Action
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    START: Record.Action
    STATUS: Record.Action
    STOP: Record.Action
    action: Record.Action
    seconds: float
    def __init__(self, action: _Optional[_Union[Record.Action, str]] = ..., seconds: _Optional[float] = ...) -> None: ...

class Recording(_message.Message):
    __slots__ = ["active", "fault", "file", "gaps"]
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    FAULT_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    GAPS_FIELD_NUMBER: _ClassVar[int]
    active: bool
    fault: str
    file: str
    gaps: int
    def __init__(self, active: bool = ..., file: _Optional[str] = ..., fault: _Optional[str] = ..., gaps: _Optional[int] = ...) -> None: ...

class RemoveCamera(_message.Message):
    __slots__ = ["name"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class RemoveObstacle(_message.Message):
    __slots__ = ["name"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class RemoveTarget(_message.Message):
    __slots__ = ["name"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class ServerMessage(_message.Message):
    __slots__ = ["attached", "challenge", "description", "error", "frame", "id", "level_part", "ok", "playback", "pong", "recording", "stream", "timeline", "welcome"]
    ATTACHED_FIELD_NUMBER: _ClassVar[int]
    CHALLENGE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LEVEL_PART_FIELD_NUMBER: _ClassVar[int]
    OK_FIELD_NUMBER: _ClassVar[int]
    PLAYBACK_FIELD_NUMBER: _ClassVar[int]
    PONG_FIELD_NUMBER: _ClassVar[int]
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    STREAM_FIELD_NUMBER: _ClassVar[int]
    TIMELINE_FIELD_NUMBER: _ClassVar[int]
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    attached: Attached
    challenge: Challenge
    description: Description
    error: Error
    frame: Frame
    id: int
    level_part: LevelPart
    ok: Ok
    playback: Playback
    pong: Pong
    recording: Recording
    stream: Stream
    timeline: Timeline
    welcome: Welcome
    def __init__(self, id: _Optional[int] = ..., frame: _Optional[_Union[Frame, _Mapping]] = ..., ok: _Optional[_Union[Ok, _Mapping]] = ..., error: _Optional[_Union[Error, _Mapping]] = ..., pong: _Optional[_Union[Pong, _Mapping]] = ..., challenge: _Optional[_Union[Challenge, _Mapping]] = ..., attached: _Optional[_Union[Attached, _Mapping]] = ..., welcome: _Optional[_Union[Welcome, _Mapping]] = ..., description: _Optional[_Union[Description, _Mapping]] = ..., level_part: _Optional[_Union[LevelPart, _Mapping]] = ..., playback: _Optional[_Union[Playback, _Mapping]] = ..., timeline: _Optional[_Union[Timeline, _Mapping]] = ..., recording: _Optional[_Union[Recording, _Mapping]] = ..., stream: _Optional[_Union[Stream, _Mapping]] = ...) -> None: ...

class SetCamera(_message.Message):
    __slots__ = ["cut", "name", "params", "rig"]
    CUT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    cut: bool
    name: str
    params: _struct_pb2.Struct
    rig: str
    def __init__(self, name: _Optional[str] = ..., rig: _Optional[str] = ..., params: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., cut: bool = ...) -> None: ...

class SetLevel(_message.Message):
    __slots__ = ["mesh", "more"]
    MESH_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    mesh: Mesh
    more: bool
    def __init__(self, mesh: _Optional[_Union[Mesh, _Mapping]] = ..., more: bool = ...) -> None: ...

class SetObstacle(_message.Message):
    __slots__ = ["obstacle", "time"]
    OBSTACLE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    obstacle: Obstacle
    time: float
    def __init__(self, obstacle: _Optional[_Union[Obstacle, _Mapping]] = ..., time: _Optional[float] = ...) -> None: ...

class SetPlayback(_message.Message):
    __slots__ = ["loop", "paused", "speed", "step", "time"]
    LOOP_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    loop: bool
    paused: bool
    speed: float
    step: int
    time: float
    def __init__(self, paused: bool = ..., time: _Optional[float] = ..., step: _Optional[int] = ..., speed: _Optional[float] = ..., loop: bool = ...) -> None: ...

class SetPlayhead(_message.Message):
    __slots__ = ["back", "camera", "duration", "live", "source_time", "speed", "time"]
    BACK_FIELD_NUMBER: _ClassVar[int]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    DURATION_FIELD_NUMBER: _ClassVar[int]
    LIVE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_TIME_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    back: float
    camera: str
    duration: float
    live: bool
    source_time: float
    speed: float
    time: float
    def __init__(self, camera: _Optional[str] = ..., time: _Optional[float] = ..., source_time: _Optional[float] = ..., back: _Optional[float] = ..., live: bool = ..., speed: _Optional[float] = ..., duration: _Optional[float] = ...) -> None: ...

class SetTarget(_message.Message):
    __slots__ = ["mover", "name", "params"]
    MOVER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    mover: str
    name: str
    params: _struct_pb2.Struct
    def __init__(self, name: _Optional[str] = ..., mover: _Optional[str] = ..., params: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ...) -> None: ...

class Span(_message.Message):
    __slots__ = ["end", "start"]
    END_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    end: float
    start: float
    def __init__(self, start: _Optional[float] = ..., end: _Optional[float] = ...) -> None: ...

class Stream(_message.Message):
    __slots__ = ["cause", "stale"]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    cause: str
    stale: bool
    def __init__(self, stale: bool = ..., cause: _Optional[str] = ...) -> None: ...

class Subscribe(_message.Message):
    __slots__ = ["all", "allow_missing", "batch_time", "cameras", "pose_rate", "targets", "udp"]
    ALLOW_MISSING_FIELD_NUMBER: _ClassVar[int]
    ALL_FIELD_NUMBER: _ClassVar[int]
    BATCH_TIME_FIELD_NUMBER: _ClassVar[int]
    CAMERAS_FIELD_NUMBER: _ClassVar[int]
    POSE_RATE_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    UDP_FIELD_NUMBER: _ClassVar[int]
    all: bool
    allow_missing: bool
    batch_time: float
    cameras: _containers.RepeatedScalarFieldContainer[str]
    pose_rate: float
    targets: bool
    udp: bool
    def __init__(self, cameras: _Optional[_Iterable[str]] = ..., all: bool = ..., allow_missing: bool = ..., targets: bool = ..., udp: bool = ..., pose_rate: _Optional[float] = ..., batch_time: _Optional[float] = ...) -> None: ...

class TargetInfo(_message.Message):
    __slots__ = ["age", "feed", "mover", "name", "params", "position"]
    AGE_FIELD_NUMBER: _ClassVar[int]
    FEED_FIELD_NUMBER: _ClassVar[int]
    MOVER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    age: float
    feed: FeedCounts
    mover: str
    name: str
    params: _struct_pb2.Struct
    position: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, name: _Optional[str] = ..., mover: _Optional[str] = ..., params: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., position: _Optional[_Iterable[float]] = ..., age: _Optional[float] = ..., feed: _Optional[_Union[FeedCounts, _Mapping]] = ...) -> None: ...

class TargetPose(_message.Message):
    __slots__ = ["cut", "name", "orientation", "position"]
    CUT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    cut: int
    name: str
    orientation: _containers.RepeatedScalarFieldContainer[float]
    position: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, name: _Optional[str] = ..., position: _Optional[_Iterable[float]] = ..., orientation: _Optional[_Iterable[float]] = ..., cut: _Optional[int] = ...) -> None: ...

class TargetUpdate(_message.Message):
    __slots__ = ["interest", "name", "orientation", "position", "teleport"]
    INTEREST_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    TELEPORT_FIELD_NUMBER: _ClassVar[int]
    interest: float
    name: str
    orientation: _containers.RepeatedScalarFieldContainer[float]
    position: _containers.RepeatedScalarFieldContainer[float]
    teleport: bool
    def __init__(self, name: _Optional[str] = ..., position: _Optional[_Iterable[float]] = ..., orientation: _Optional[_Iterable[float]] = ..., teleport: bool = ..., interest: _Optional[float] = ...) -> None: ...

class Targets(_message.Message):
    __slots__ = ["time", "updates"]
    TIME_FIELD_NUMBER: _ClassVar[int]
    UPDATES_FIELD_NUMBER: _ClassVar[int]
    time: float
    updates: _containers.RepeatedCompositeFieldContainer[TargetUpdate]
    def __init__(self, time: _Optional[float] = ..., updates: _Optional[_Iterable[_Union[TargetUpdate, _Mapping]]] = ...) -> None: ...

class Timeline(_message.Message):
    __slots__ = ["cuts", "end", "events", "gaps", "more_from", "start", "unix_time"]
    CUTS_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    GAPS_FIELD_NUMBER: _ClassVar[int]
    MORE_FROM_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    UNIX_TIME_FIELD_NUMBER: _ClassVar[int]
    cuts: _containers.RepeatedCompositeFieldContainer[Cut]
    end: float
    events: _containers.RepeatedCompositeFieldContainer[Event]
    gaps: _containers.RepeatedCompositeFieldContainer[Span]
    more_from: float
    start: float
    unix_time: float
    def __init__(self, start: _Optional[float] = ..., end: _Optional[float] = ..., cuts: _Optional[_Iterable[_Union[Cut, _Mapping]]] = ..., events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., more_from: _Optional[float] = ..., gaps: _Optional[_Iterable[_Union[Span, _Mapping]]] = ..., unix_time: _Optional[float] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ["client", "idle_time", "relay", "role", "server_version", "spectator_cameras", "spectator_delay", "tick_rate", "udp_key"]
    CLIENT_FIELD_NUMBER: _ClassVar[int]
    IDLE_TIME_FIELD_NUMBER: _ClassVar[int]
    RELAY_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    SERVER_VERSION_FIELD_NUMBER: _ClassVar[int]
    SPECTATOR_CAMERAS_FIELD_NUMBER: _ClassVar[int]
    SPECTATOR_DELAY_FIELD_NUMBER: _ClassVar[int]
    TICK_RATE_FIELD_NUMBER: _ClassVar[int]
    UDP_KEY_FIELD_NUMBER: _ClassVar[int]
    client: int
    idle_time: float
    relay: bool
    role: Role
    server_version: str
    spectator_cameras: int
    spectator_delay: float
    tick_rate: int
    udp_key: bytes
    def __init__(self, tick_rate: _Optional[int] = ..., client: _Optional[int] = ..., udp_key: _Optional[bytes] = ..., server_version: _Optional[str] = ..., role: _Optional[_Union[Role, str]] = ..., spectator_delay: _Optional[float] = ..., spectator_cameras: _Optional[int] = ..., idle_time: _Optional[float] = ..., relay: bool = ...) -> None: ...

class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
