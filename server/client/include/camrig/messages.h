#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

// The protocol's messages as plain structs. camrig.proto describes each field. Times are seconds
// and angles are degrees. Lengths and rotations are in the frame that `ClientOptions` names.
//
// The inline namespace keeps these apart from the server's own types of the same names.
namespace camrig::inline api {

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Vec3&) const = default;
};

struct Quat {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;

  bool operator==(const Quat&) const = default;
};

// The server refused a message, which changed nothing, or it cannot be reached.
struct ServerError {
  enum class Code : std::uint8_t {
    Unknown,
    InvalidArgument,
    NotFound,
    FailedPrecondition,
    ResourceExhausted,
    Unavailable,
    Unauthenticated,
    PermissionDenied,
  };

  Code code = Code::Unknown;
  std::string message;  // For people, and safe to print.
  std::string field;    // The field or parameter at fault, if there is one.
  std::string limit;    // The name of the limit that was met, if one was.
};

struct TargetUpdate {
  std::string name;
  Vec3 position;
  std::optional<Quat> orientation = std::nullopt;  // Without one, it faces where it travels.
  bool teleport = false;
  std::optional<double> interest = std::nullopt;  // It holds until it is given again.
};

// The protocol's `Event`.
// NOLINTBEGIN(readability-redundant-member-init): with `{}`, -Wextra lets a caller leave one out.
struct GameEvent {
  std::string kind;
  std::string subject{};
  std::string other{};
  std::optional<double> time{};  // On the clock of `send_targets`. Without one, now.
  double priority = 1;
  double impulse = 0;
  std::optional<Vec3> position{};
};

// A solid shape that cameras avoid, and that can move.
struct Obstacle {
  enum class Shape : std::uint8_t { Unknown, Box, Sphere, Capsule };

  std::string name;
  Shape shape = Shape::Unknown;
  Vec3 position{};  // Of its centre.
  Quat orientation{};
  Vec3 size{};           // A box's whole length along each of its axes.
  double radius = 0;     // Of a sphere or a capsule.
  double height = 0;     // A capsule's whole length along its own up axis.
  std::string target{};  // If one carries it, `position` and `orientation` are in its axes.
};
// NOLINTEND(readability-redundant-member-init)

// What a director is showing, and why.
struct Direction {
  enum class Reason : std::uint8_t {
    Unknown,
    Opening,
    Take,
    Event,
    Interest,
    Variety,
    SubjectGone,
    ViewLost,
  };

  std::string source;
  std::string framing;
  std::string subject;
  std::string other;
  Reason reason = Reason::Unknown;
  std::string event;
  double since = 0;  // It changes with each shot.
};

struct TargetPose {
  std::string name;
  Vec3 position;
  Quat orientation;
  std::uint32_t cut = 0;
};

struct Pose {
  enum class Status : std::uint8_t { Unknown, Tracking, Holding, TargetLost };

  std::string camera;
  double time = 0;
  Vec3 position;
  Quat orientation;
  double fov = 0;  // Vertical.
  std::uint32_t cut = 0;
  Status status = Status::Unknown;
  Vec3 velocity;
  Vec3 angular_velocity;
  double rate = 0;      // Seconds of action a second: 0 while frozen, and negative in reverse.
  bool replay = false;  // It shows an instant replay, and not the live action.
  std::optional<double> source_time;  // Draw the world as it was at this time.
  std::uint32_t driver = 0;
  std::uint32_t input_sequence = 0;
  std::vector<TargetPose> targets;  // In order of name.
  std::optional<Quat> local_orientation;
  std::optional<Direction> direction;  // Of a director.
  std::vector<Obstacle> obstacles;     // With `targets`: in world axes, and in order of name.
  double extrapolated = 0;  // Set by `sample`: the seconds past the last pose that it could use.
};

struct Frame {
  std::uint64_t tick = 0;
  std::vector<Pose> poses;
  // The rest of a batch, oldest first, for `Sampler::add`. A `Client` hands those over one by one.
  std::vector<Frame> earlier{};  // NOLINT(readability-redundant-member-init): it may be left out.
};

// A parameter's value. `Param()` is null, which restores the default. A vector is a list of three.
struct Param {
  using List = std::vector<Param>;
  using Object = std::map<std::string, Param>;  // An item of a list such as a director's `sources`.

  Param() = default;
  // NOLINTBEGIN(google-explicit-constructor): so that values can be written bare.
  template <std::integral Number>
  Param(Number number) : value(static_cast<double>(number)) {}
  Param(double number) : value(number) {}
  Param(bool flag) : value(flag) {}
  Param(const char* text) : value(std::string(text)) {}
  Param(std::string text) : value(std::move(text)) {}
  Param(const Vec3& vector) : value(List{vector.x, vector.y, vector.z}) {}
  Param(List list) : value(std::move(list)) {}
  Param(Object fields) : value(std::move(fields)) {}
  // NOLINTEND(google-explicit-constructor)

  std::variant<std::monostate, bool, double, std::string, List, Object> value;
};

// By dotted name: {{"target", "hero"}, {"lens.fov", 50}, {"offset", Vec3{0, 2, 5}}}.
using Params = std::map<std::string, Param>;

struct CameraInfo {
  std::string name;
  std::string rig;
  Params params;  // Those that have been set.
  std::optional<Pose> pose;
  bool recorded = false;  // It is a log's own, and cannot be changed or driven.
  bool own = false;       // This spectator made it. Nobody else sees it.
};

struct TargetInfo {
  std::string name;
  std::string mover;  // Empty for a target that clients feed.
  Params params;
  Vec3 position;
  double age = 0;
};

struct Parameter {
  enum class Type : std::uint8_t {
    Unknown,
    Number,
    Boolean,
    Choice,
    Target,
    Camera,
    Vector,
    Points,
    List,
  };

  std::string name;
  Type type = Type::Unknown;
  std::string unit;
  std::string help;
  Param default_value;
  bool required = false;
  std::optional<double> min;
  std::optional<double> max;
  std::optional<double> usual_min;
  std::optional<double> usual_max;
  std::vector<std::string> choices;
  std::vector<Parameter> fields;  // What each item of a `List` takes.
};

// A rig or a mover.
struct Kind {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<std::string> inputs;
};

// Where a log is being played. Its times are the room times that were recorded.
struct Playback {
  double time = 0;
  bool paused = false;
  double speed = 1;
  bool loop = false;
  double start = 0;
  double end = 0;
};

// A live room's history, or all of a log. Times are as `Pose::time`, those of events too.
struct Timeline {
  struct Cut {
    double time = 0;
    std::optional<Direction> direction;  // Of a director.
  };

  struct Span {
    double start = 0;
    double end = 0;
  };

  double start = 0;
  double end = 0;
  std::vector<Cut> cuts;
  std::vector<GameEvent> events;
  std::vector<Span> gaps;           // Of a log: where nothing was recorded.
  std::optional<double> unix_time;  // Of a log: the wall clock at room time 0.
};

struct Recording {
  bool active = false;     // It stays true through a fault: the server keeps trying.
  std::string file;        // A name in the server's folder for logs, or empty.
  std::string fault;       // Why nothing is reaching the disk now. Empty if all is well.
  std::uint32_t gaps = 0;  // How often a fault has interrupted the recording.
};

struct Description {
  std::string room;
  std::uint32_t tick_rate = 0;
  std::uint64_t tick = 0;
  std::vector<CameraInfo> cameras;
  std::vector<TargetInfo> targets;
  std::vector<Kind> rigs;
  std::vector<Kind> movers;
  std::vector<std::string> rooms;
  std::uint64_t level = 0;  // A digest of the level, or 0 if there is none.
  std::vector<Obstacle> obstacles;
  double history = 0;                // How many seconds back a playhead can be sent.
  std::optional<Playback> playback;  // If the room plays a log.
};

}  // namespace camrig::inline api
