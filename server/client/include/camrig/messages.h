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
  };

  Code code = Code::Unknown;
  std::string message;  // For people, and safe to print.
  std::string field;    // The field or parameter at fault, if there is one.
};

struct TargetUpdate {
  std::string name;
  Vec3 position;
  std::optional<Quat> orientation = std::nullopt;  // Without one, it faces where it travels.
  bool teleport = false;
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
  double rate = 0;
  std::optional<double> source_time;  // Draw the world as it was at this time.
  std::uint32_t driver = 0;
  std::uint32_t input_sequence = 0;
  std::vector<TargetPose> targets;  // In order of name.
  std::optional<Quat> local_orientation;
  double extrapolated = 0;  // Set by `sample`: the seconds past the last pose that it could use.
};

struct Frame {
  std::uint64_t tick = 0;
  std::vector<Pose> poses;
};

// A parameter's value. `Param()` is null, which restores the default. A vector is a list of three.
struct Param {
  using List = std::vector<Param>;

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
  // NOLINTEND(google-explicit-constructor)

  std::variant<std::monostate, bool, double, std::string, List> value;
};

// By dotted name: {{"target", "hero"}, {"lens.fov", 50}, {"offset", Vec3{0, 2, 5}}}.
using Params = std::map<std::string, Param>;

struct CameraInfo {
  std::string name;
  std::string rig;
  Params params;  // Those that have been set.
  std::optional<Pose> pose;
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
};

// A rig or a mover.
struct Kind {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<std::string> inputs;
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
};

}  // namespace camrig::inline api
