#include "files/exports/euler_angles.h"

#include <cmath>

#include "math/exact.h"
#include "math/rotation.h"

namespace camrig {
namespace {

// Within about this many radians of straight up or down, yaw and roll cannot be told apart.
constexpr double kAtPole = 1e-7;

// Sums and differences of the quaternion's parts give yaw + roll and yaw - roll, each precise up
// to the pole at which it loses its meaning. There, the roll is `roll_at_pole`.
EulerAngles split_rotation(const Quat& rotation, Radians roll_at_pole) {
  const Vec2 sum_part{rotation.w - rotation.x, rotation.y + rotation.z};
  const Vec2 difference_part{rotation.w + rotation.x, rotation.y - rotation.z};
  const Radians half_sum = exact::atan2(sum_part.y, sum_part.x);
  const Radians half_difference = exact::atan2(difference_part.y, difference_part.x);
  const Radians pitch =
      (2 * exact::atan2(glm::length(difference_part), glm::length(sum_part))) - (kPi / 2);
  if (glm::length(sum_part) < kAtPole) {
    return {.yaw = (2 * half_difference) + roll_at_pole, .pitch = pitch, .roll = roll_at_pole};
  }
  if (glm::length(difference_part) < kAtPole) {
    return {.yaw = (2 * half_sum) - roll_at_pole, .pitch = pitch, .roll = roll_at_pole};
  }
  return {.yaw = half_sum + half_difference, .pitch = pitch, .roll = half_sum - half_difference};
}

EulerAngles nearest_turns(const EulerAngles& angles, const EulerAngles& near) {
  return {.yaw = nearest_turn(angles.yaw, near.yaw),
          .pitch = nearest_turn(angles.pitch, near.pitch),
          .roll = nearest_turn(angles.roll, near.roll)};
}

Radians total_turn(const EulerAngles& from, const EulerAngles& to) {
  return std::abs(to.yaw - from.yaw) + std::abs(to.pitch - from.pitch) +
         std::abs(to.roll - from.roll);
}

}  // namespace

EulerAngles euler_angles_of(const Quat& rotation) {
  return nearest_turns(split_rotation(rotation, 0), {});
}

EulerAngles euler_angles_near(const Quat& rotation, const EulerAngles& near) {
  const EulerAngles upright = nearest_turns(split_rotation(rotation, near.roll), near);
  const EulerAngles over_the_pole = nearest_turns(
      {.yaw = upright.yaw + kPi, .pitch = kPi - upright.pitch, .roll = upright.roll + kPi}, near);
  return total_turn(near, over_the_pole) < total_turn(near, upright) ? over_the_pole : upright;
}

}  // namespace camrig
