#include "camera/parts/picture.h"

#include <algorithm>
#include <cmath>

#include "math/ramp.h"
#include "math/rotation.h"

namespace camrig {
namespace {

// How much the horizon counts, from the cosine of the elevation: fully up to 55 degrees. Steeper
// than that it is out of sight, and keeping level would spin the picture.
double horizon_weight(double flatness) {
  return ramp_between(0.1, 0.57, flatness);
}

// The world's up for a level view. For a rolled one it is rolled too, so that the roll is kept.
Vec3 pan_axis_of(const Quat& view) {
  const Vec3 forward = view * kForward;
  return (forward * forward.y) + (view * kUp * glm::length(Vec2{forward.x, forward.z}));
}

// Rolls `view` about `direction`, which stays where it is on the picture, until it is level.
Quat levelled_about(const Quat& view, const Vec3& direction, const Vec3& up) {
  // After a roll of r, the height of the view's right is fixed + a cos r - b sin r.
  const Vec3 right = view * kRight;
  const double sideways = glm::dot(right, direction);
  const double fixed = sideways * glm::dot(direction, up);
  const double a = glm::dot(right, up) - fixed;
  const double b = glm::dot(glm::cross(right, direction), up);
  const double swing = glm::length(Vec2{a, b});
  if (swing <= std::abs(fixed)) {
    return view;  // No roll makes it level.
  }
  // The roll needed grows without warning as that point nears, so it is given up in good time.
  const double strain = fixed / swing;
  // `b` is negative for a view that has tilted past the vertical. Righting it would be a half turn.
  const double weight = horizon_weight(glm::length(glm::cross(up, direction))) *
                        (1 - ramp_between(0.6, 1, std::abs(strain))) *
                        ramp_between(-1, 0.5, b / swing);
  const Radians roll = exact::atan2(a, b) + exact::atan2(strain, std::sqrt(1 - (strain * strain)));
  return rotation_about(direction, roll * weight) * view;
}

}  // namespace

Vec2 Picture::place_of(const Vec3& direction) const {
  constexpr double kFurthest = 2;
  const Vec2 across = Vec2(direction) / size_;
  const double depth =
      std::max({-direction.z, std::abs(across.x) / kFurthest, std::abs(across.y) / kFurthest});
  // Dead behind, either side will do.
  return depth > 0 ? across / depth : Vec2{kFurthest, 0};
}

Quat turn_aside(const Quat& view, const Vec3& ray) {
  return levelled_about(view * rotation_between(ray, kForward, kUp), view * kForward,
                        pan_axis_of(view));
}

Quat turn_ray_to(const Quat& view, const Vec3& ray, const Vec3& direction) {
  // A wide turn is a pan first: the shortest way might go over the top and end upside down.
  const Vec3 up = pan_axis_of(view);
  const Vec3 from = glm::cross(up, view * ray);
  const Vec3 to = glm::cross(up, direction);
  const Radians pan = exact::atan2(glm::dot(glm::cross(from, to), up), glm::dot(from, to));
  const Quat panned =
      rotation_about(up, pan * horizon_weight(std::min(glm::length(from), glm::length(to)))) * view;
  const Vec3 half_turn_axis = panned * glm::normalize(glm::cross(ray, kUp));
  const Quat turned = rotation_between(panned * ray, direction, half_turn_axis) * panned;
  return glm::normalize(levelled_about(turned, direction, up));
}

Quat turn_view_towards(const Quat& from, const Quat& to, Radians most) {
  const Vec3 direct = to_rotation_vector(to * glm::conjugate(from));
  if (glm::length(direct) <= most) {
    return to;
  }
  const Radians pan = nearest_turn(twist_of(to) - twist_of(from), 0);
  const Vec3 rest = to_rotation_vector(glm::conjugate(yaw_rotation(pan) * from) * to);
  const double share = std::min(most / glm::length((kUp * pan) + (from * rest)), 1.0);
  return glm::normalize(yaw_rotation(pan * share) * from * from_rotation_vector(rest * share));
}

}  // namespace camrig
