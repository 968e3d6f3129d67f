#include "math/rotation.h"

#include <glm/gtc/quaternion.hpp>

#include "math/exact.h"

namespace camrig {
namespace {

// Directions closer than this, in radians, count as parallel.
constexpr double kParallel = 1e-6;

}  // namespace

Quat rotation_about(const Vec3& unit_axis, Radians angle) {
  const exact::SinCos half = exact::sin_cos(angle / 2);
  return {half.cos, unit_axis * half.sin};
}

Quat yaw_rotation(Radians yaw) {
  return rotation_about(kUp, yaw);
}

Quat pitch_rotation(Radians pitch) {
  return rotation_about(kRight, pitch);
}

Quat yaw_pitch_roll(Radians yaw, Radians pitch, Radians roll) {
  const Quat level = yaw_rotation(yaw) * pitch_rotation(pitch);
  return roll == 0 ? level : level * rotation_about(-kForward, roll);
}

std::optional<Radians> yaw_of(const Vec3& direction) {
  const double across = (direction.x * direction.x) + (direction.z * direction.z);
  if (across <= kParallel * kParallel * direction.y * direction.y) {
    return std::nullopt;
  }
  return exact::atan2(-direction.x, -direction.z);
}

Radians pitch_of(const Vec3& direction) {
  return exact::atan2(direction.y, glm::length(Vec2{direction.x, direction.z}));
}

Radians twist_of(const Quat& rotation) {
  return nearest_turn(2 * exact::atan2(rotation.y, rotation.w), 0);
}

std::optional<Quat> look_rotation(const Vec3& unit_forward, const Vec3& up) {
  const Vec3 across = glm::cross(unit_forward, up);
  const double length = glm::length(across);
  if (length < kParallel) {
    return std::nullopt;
  }
  const Vec3 right = across / length;
  return glm::quat_cast(glm::dmat3(right, glm::cross(right, unit_forward), -unit_forward));
}

Quat rotation_between(const Vec3& from, const Vec3& to, const Vec3& half_turn_axis) {
  const Vec3 halfway = from + to;
  if (glm::length(halfway) < kParallel) {
    return {0, half_turn_axis};
  }
  return glm::normalize(Quat{glm::dot(from, halfway), glm::cross(from, halfway)});
}

Vec3 to_rotation_vector(const Quat& rotation) {
  const Quat shorter = same_sign(rotation, kUnrotated);
  const Vec3 axis{shorter.x, shorter.y, shorter.z};
  const double squared = glm::dot(axis, axis);
  // For a tick's worth of turning, the series of 2 asin(s) / s is as exact and much quicker.
  constexpr double kSmallSquared = 4e-4;
  if (squared < kSmallSquared) {
    return axis * (2 + (squared * ((1.0 / 3) + (squared * ((3.0 / 20) + (squared * 5 / 56))))));
  }
  const double half_sine = std::sqrt(squared);
  return axis * (2 * exact::atan2(half_sine, shorter.w) / half_sine);
}

Quat from_rotation_vector(const Vec3& vector) {
  const Radians angle = glm::length(vector);
  return angle > 0 ? rotation_about(vector / angle, angle) : kUnrotated;
}

Quat slerp(const Quat& from, const Quat& to, double fraction) {
  return from * from_rotation_vector(to_rotation_vector(glm::conjugate(from) * to) * fraction);
}

}  // namespace camrig
