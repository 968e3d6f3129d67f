#include "world/obstacle_solid.h"

#include <glm/common.hpp>

#include "math/rotation.h"

namespace camrig {
namespace {

// In the solid's own axes.
Contact rounded_box_contact(const Vec3& half_size, Metres radius, const Vec3& point) {
  const Vec3 outside = point - glm::clamp(point, -half_size, half_size);
  Metres distance = glm::length(outside);
  Vec3 normal{};
  if (distance > 0) {
    normal = outside / distance;
  } else {
    const Vec3 depth = half_size - glm::abs(point);
    int axis = depth.x <= depth.z ? 0 : 2;
    axis = depth[axis] <= depth.y ? axis : 1;
    normal[axis] = point[axis] < 0 ? -1 : 1;
    distance = -depth[axis];
  }
  distance -= radius;
  return {point - (normal * distance), normal, distance};
}

}  // namespace

ObstacleSolid ObstacleSolid::of(const Obstacle& obstacle) {
  ObstacleSolid solid{obstacle.position, glm::normalize(obstacle.orientation)};
  if (obstacle.shape == Obstacle::Shape::Box) {
    solid.half_size = obstacle.size / 2.0;
    return solid;
  }
  solid.radius = obstacle.radius;
  if (obstacle.shape == Obstacle::Shape::Capsule) {
    solid.half_size.y = (obstacle.height / 2) - obstacle.radius;
  }
  return solid;
}

void ObstacleSolid::describe(Obstacle& obstacle) const {
  obstacle.position = position;
  obstacle.orientation = orientation;
  obstacle.size = obstacle.shape == Obstacle::Shape::Box ? half_size * 2.0 : Vec3(0);
  obstacle.radius = radius;
  obstacle.height = obstacle.shape == Obstacle::Shape::Capsule ? 2 * (half_size.y + radius) : 0;
}

Vec3 ObstacleSolid::extent() const {
  return (glm::abs(orientation * kRight) * half_size.x) +
         (glm::abs(orientation * kUp) * half_size.y) +
         (glm::abs(orientation * kForward) * half_size.z) + radius;
}

Contact ObstacleSolid::contact_at(const Vec3& point) const {
  const Contact local =
      rounded_box_contact(half_size, radius, glm::conjugate(orientation) * (point - position));
  return {position + (orientation * local.point), orientation * local.normal, local.distance};
}

std::optional<Hit> ObstacleSolid::sweep(const Vec3& from, const Vec3& to,
                                        Metres sphere_radius) const {
  const Quat inward = glm::conjugate(orientation);
  const Vec3 start = inward * (from - position);
  const auto contact = [&](const Vec3& moved) {
    return rounded_box_contact(half_size, radius, start + moved);
  };
  std::optional<Hit> hit = sweep_convex(contact, inward * (to - from), sphere_radius, 1);
  if (hit) {
    hit->normal = orientation * hit->normal;
  }
  return hit;
}

bool ObstacleSolid::blocks(const Vec3& from, const Vec3& to) const {
  const Metres length = glm::distance(from, to);
  if (length <= 2 * kSightMargin) {
    return false;
  }
  const Vec3 margin = (to - from) * (kSightMargin / length);
  return contact_at(from).distance < -kSightMargin || sweep(from + margin, to - margin, 0);
}

ObstacleSolid solid_between(const ObstacleSolid& from, const ObstacleSolid& to, double fraction) {
  const auto between = [fraction](const auto& start, const auto& end) {
    return start + ((end - start) * fraction);
  };
  return {
      between(from.position, to.position),
      from.orientation == to.orientation
          ? from.orientation
          : glm::normalize(between(from.orientation, same_sign(to.orientation, from.orientation))),
      between(from.half_size, to.half_size), between(from.radius, to.radius)};
}

}  // namespace camrig
