#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "math/frame.h"
#include "params/value.h"

namespace camrig {

enum class ParamType : std::uint8_t {
  Number,
  Boolean,
  Choice,
  Target,
  Camera,
  Vector,
  Points,
  List,
};

// The unit decides how a value changes between frames.
enum class Unit : std::uint8_t {
  None,  // For a vector: a direction.
  Time,
  Length,
  Speed,
  Angle,
  AngleRate,
  Yaw,  // An angle about an axis, which changes sign in a left-handed frame.
  YawRate,
};

struct Range {
  double min = 0;
  double max = 0;
};

// One row of a parameter table. Its figures are canonical: in the gltf frame, and in degrees.
struct ParamSpec {
  std::string_view name;
  Unit unit = Unit::None;
  Value fallback;  // The default. Null if the parameter is optional or required.
  Range range;     // What is accepted, for a number or a coordinate.
  Range usual;     // What a slider spans. Left out, it is `range`.
  std::string_view help;
  std::vector<std::string_view>
      choices;            // For a number: words that it takes too, and that read as not set.
  bool required = false;  // Unless what it `excludes` is given. A required list is never empty.
  // For a limit on a yaw: the opposite limit, which this one is in a left-handed frame.
  std::string_view mirror;
  // A parameter that does the same job another way. Setting either clears the other.
  std::string_view excludes;
  ParamType type = ParamType::Number;
  // For a list: what each item takes. An item that is not a table is its first field.
  std::vector<ParamSpec> fields;
};

using ParamTable = std::vector<ParamSpec>;

const ParamSpec* find_spec(const ParamTable& table, std::string_view name);

// Checks a value that was written in `frame`, and makes it canonical.
Result<Value> to_canonical(const ParamSpec& spec, const Value& value, Frame frame);

// The reverse, for showing to a user.
Value in_frame(const ParamSpec& spec, const Value& canonical, Frame frame);
Range in_frame(const ParamSpec& spec, Range canonical, Frame frame);

// The name of the same parameter on the other side of a change between `frame` and canonical.
std::string_view name_across(const ParamSpec& spec, Frame frame);

// Such as "m/s", or empty.
std::string unit_text(const ParamSpec& spec, Frame frame);

// What is accepted, in words: "a number from 0 to 60 s".
std::string allowed_text(const ParamSpec& spec, Frame frame);

// A canonical vector value.
Vec3 to_vector(const Value& value);

}  // namespace camrig
