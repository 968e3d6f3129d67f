#pragma once

#include "camera/lens.h"

namespace camrig {

// Converts between directions, in a camera's own axes, and places on its picture. A place is in
// shares of the picture's width and height from its middle, right and up: the edges are at 0.5.
class Picture {
 public:
  Picture(Degrees fov, double aspect) : size_(Vec2{aspect, 1} * (2 * half_height(fov))) {}

  // Its width and height, one metre from the camera.
  [[nodiscard]] const Vec2& size() const { return size_; }

  // Of unit length.
  [[nodiscard]] Vec3 ray(const Vec2& place) const {
    return glm::normalize(Vec3{place * size_, -1});
  }

  // What is far outside the picture, or behind the camera, is placed well off the nearer side.
  [[nodiscard]] Vec2 place_of(const Vec3& direction) const;

 private:
  Vec2 size_;
};

// These two turn `view` so that its own unit `ray` points the way that it faced, or along the unit
// `direction`. That is always exact. A level view stays level too, unless it is steep.
Quat turn_aside(const Quat& view, const Vec3& ray);
Quat turn_ray_to(const Quat& view, const Vec3& ray, const Vec3& direction);

// Turns by at most `most`. Unlike the shortest way, it keeps level between two level views.
Quat turn_view_towards(const Quat& from, const Quat& to, Radians most);

}  // namespace camrig
