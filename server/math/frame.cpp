#include "math/frame.h"

#include <vector>

#include "base/text.h"

namespace camrig {
namespace {

// Coordinate i of the frame is `sign[i]` times coordinate `axis[i]` of the program's own.
struct Convention {
  std::string_view name;
  std::array<int, 3> axis;
  Vec3 sign;
  double handedness;
  std::string_view unit;
  // A unit is `metres / units` long: a ratio, so that round figures stay round.
  double metres;
  double units;
};

constexpr std::array<Convention, 5> kConventions{{
    {"gltf", {0, 1, 2}, {1, 1, 1}, 1, "m", 1, 1},
    {"unity", {0, 1, 2}, {1, 1, -1}, -1, "m", 1, 1},
    {"unreal", {2, 0, 1}, {-1, 1, 1}, -1, "cm", 1, 100},
    {"z_up", {0, 2, 1}, {1, -1, 1}, 1, "m", 1, 1},
    {"source", {2, 0, 1}, {-1, -1, 1}, 1, "in", 0.0254, 1},
}};

}  // namespace

std::span<const Frame> Frame::all() {
  static constexpr std::array kAll{Frame(0), Frame(1), Frame(2), Frame(3), Frame(4)};
  return kAll;
}

Result<Frame> Frame::named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Frame frame : all()) {
    if (frame.name() == lower_case(name)) {
      return frame;
    }
    names.push_back(frame.name());
  }
  return invalid_field("frame", "must be {}, not {}", either_of(names), quote(name));
}

std::string_view Frame::name() const {
  return kConventions[row_].name;
}

std::string_view Frame::length_unit() const {
  return kConventions[row_].unit;
}

double Frame::handedness() const {
  return kConventions[row_].handedness;
}

Metres Frame::length_in(double length) const {
  return length * kConventions[row_].metres / kConventions[row_].units;
}

double Frame::length_out(Metres length) const {
  return length * kConventions[row_].units / kConventions[row_].metres;
}

Vec3 Frame::point_in(const Vec3& point) const {
  return direction_in({length_in(point.x), length_in(point.y), length_in(point.z)});
}

Vec3 Frame::point_out(const Vec3& point) const {
  return direction_out({length_out(point.x), length_out(point.y), length_out(point.z)});
}

Vec3 Frame::direction_in(const Vec3& direction) const {
  const Convention& convention = kConventions[row_];
  Vec3 inside{};
  for (int i = 0; i < 3; ++i) {
    inside[convention.axis[i]] = direction[i] * convention.sign[i];
  }
  return inside;
}

Vec3 Frame::direction_out(const Vec3& direction) const {
  const auto& axis = kConventions[row_].axis;
  return Vec3{direction[axis[0]], direction[axis[1]], direction[axis[2]]} * kConventions[row_].sign;
}

Quat Frame::rotation_in(const Quat& rotation) const {
  return {rotation.w, direction_in({rotation.x, rotation.y, rotation.z}) * handedness()};
}

Quat Frame::rotation_out(const Quat& rotation) const {
  return {rotation.w, direction_out({rotation.x, rotation.y, rotation.z}) * handedness()};
}

}  // namespace camrig
