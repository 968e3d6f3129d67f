#include "camera/parts/aim.h"

#include <algorithm>

namespace camrig {
namespace {

constexpr Radians kFastestAim = to_radians(1080);
constexpr Radians kFastestLevelling = to_radians(360);

// A subject closer than this gives no direction.
constexpr Metres kTouching = 1e-6;

// Faces `direction` by the shortest way, then rolls level, each at its own limit.
Quat turn_gently(const Quat& from, const Vec3& direction, const Vec3& top, Seconds dt) {
  const Quat swing = rotation_between(from * kForward, direction, from * kUp);
  const Quat aimed =
      from_rotation_vector(limit_length(to_rotation_vector(swing), kFastestAim * dt)) * from;
  const Quat level = look_rotation(aimed * kForward, top).value_or(aimed);
  const Vec3 roll = to_rotation_vector(glm::conjugate(aimed) * level);
  return glm::normalize(aimed * from_rotation_vector(limit_length(roll, kFastestLevelling * dt)));
}

// Whether the two are certainly within `angle` of each other: cos(a / 2) <= 1 - a^2 / 10 up to 1.
bool is_within(const Quat& one, const Quat& other, Radians angle) {
  return std::abs(glm::dot(one, other)) >= 1 - (std::min(angle * angle, 1.0) / 10);
}

}  // namespace

Quat aim(const Quat& from, const Vec3& to_subject, const Vec3& top, const Moment& moment) {
  const Metres distance = glm::length(to_subject);
  if (distance <= kTouching) {
    return from;
  }
  const Vec3 direction = to_subject * (1 / distance);
  // With no time passing the settings have changed, and the transition hides the difference.
  const Seconds dt = moment.restart || moment.is_still() ? 1 : moment.brisk_dt();
  const std::optional<Quat> level = look_rotation(direction, top);
  if (level && is_within(*level, from, kFastestLevelling * dt)) {
    return *level;
  }
  return turn_gently(from, direction, top, dt);
}

}  // namespace camrig
