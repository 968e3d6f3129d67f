#pragma once

#include <algorithm>
#include <cmath>

#include "camera/rig.h"
#include "math/ramp.h"

namespace camrig::director {

// A shot, in the form in which points are quickest to project.
struct View {
  Vec3 position{};
  Vec3 right = kRight;
  Vec3 up = kUp;
  Vec3 forward = kForward;
  Vec2 half_size{1, 1};  // Of the picture, one metre away.

  static View of(const Shot& shot, double aspect) {
    return {shot.position, shot.orientation * kRight, shot.orientation * kUp,
            shot.orientation * kForward, Vec2{aspect, 1} * half_height(shot.fov_degrees)};
  }

  // The share of the picture's height that a body fills.
  [[nodiscard]] double size_of(const Vec3& centre, Metres height) const {
    return height / (2 * half_size.y * glm::dot(centre - position, forward));
  }

  // How much a body close to the lens gets in the way, from 0 to 1.
  [[nodiscard]] double looms(const Vec3& centre, Metres height) const {
    const Vec3 way = centre - position;
    const Vec2 extent = half_size * glm::dot(way, forward);
    const bool intrudes = extent.y > 0 && std::abs(glm::dot(way, right)) < extent.x &&
                          std::abs(glm::dot(way, up)) < extent.y + (height / 2);
    return intrudes ? ramp_between(0.4, 0.8, height / (2 * extent.y)) : 0;
  }

  // How well a body shows if nothing hides it, from 0 to 1: it should be well inside the picture,
  // large enough to read, and not so close that it fills it.
  [[nodiscard]] double shows(const Vec3& centre, Metres height) const {
    const Vec3 way = centre - position;
    const Vec2 extent = half_size * glm::dot(way, forward);
    const Vec2 off{std::abs(glm::dot(way, right)), std::abs(glm::dot(way, up))};
    if (off.x >= extent.x || off.y >= extent.y) {
      return 0;
    }
    const double size = height / (2 * extent.y);
    const double to_head = std::min(size, 0.3);  // In half heights of the picture.
    const double inside = (1 - ramp_between(0.75, 1, off.x / extent.x)) *
                          (1 - ramp_between(0.8, 1.1, (off.y / extent.y) + to_head));
    const double readable = (0.2 * size / (size + 0.02)) + (0.8 * ramp_between(0.04, 0.11, size));
    return inside * readable * (1 - (0.8 * ramp_between(0.6, 1.5, size)));
  }
};

}  // namespace camrig::director
