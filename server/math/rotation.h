#pragma once

#include <cmath>
#include <optional>

#include "math/types.h"

// Rotation is yaw, then pitch, then roll. Positive yaw turns left, positive pitch looks up, and
// positive roll lowers the left side.
namespace camrig {

// The angle equal to `angle`, give or take whole turns, that is closest to `near`.
inline Radians nearest_turn(Radians angle, Radians near) {
  if (std::abs(angle - near) <= kPi) {
    return angle;
  }
  return angle - (2 * kPi * std::round((angle - near) / (2 * kPi)));
}

Quat rotation_about(const Vec3& unit_axis, Radians angle);
Quat yaw_rotation(Radians yaw);
Quat pitch_rotation(Radians pitch);
Quat yaw_pitch_roll(Radians yaw, Radians pitch, Radians roll = 0);

// The yaw that faces `direction`. There is none if it is vertical or zero.
std::optional<Radians> yaw_of(const Vec3& direction);
Radians pitch_of(const Vec3& direction);

// The part of a rotation that is about the up axis. For a level camera this is its yaw, and unlike
// `yaw_of` it is still defined when the camera looks straight up or down.
Radians twist_of(const Quat& rotation);

// Faces `unit_forward` with its top towards `up`. There is none if the two are parallel.
std::optional<Quat> look_rotation(const Vec3& unit_forward, const Vec3& up);

// The smallest rotation that takes one unit vector to another. Opposite vectors are joined about
// `half_turn_axis`, which must be a unit vector at right angles to them.
Quat rotation_between(const Vec3& from, const Vec3& to, const Vec3& half_turn_axis);

// A rotation vector is the axis times the angle, the short way round.
Vec3 to_rotation_vector(const Quat& rotation);
Quat from_rotation_vector(const Vec3& vector);

Quat slerp(const Quat& from, const Quat& to, double fraction);

// `rotation` or its negation, which is the same rotation: whichever is closer to `near`.
inline Quat same_sign(const Quat& rotation, const Quat& near) {
  return glm::dot(rotation, near) < 0 ? -rotation : rotation;
}

// `vector`, shortened if it is longer than `most`.
inline Vec3 limit_length(const Vec3& vector, double most) {
  const double squared = glm::dot(vector, vector);
  return squared > most * most ? vector * (most / std::sqrt(squared)) : vector;
}

}  // namespace camrig
