#pragma once

#include "support/studio.h"

namespace camrig::test {

// The picture's height, one metre from the camera.
inline double picture_height(const Pose& pose) {
  return 2 * std::tan(to_radians(pose.fov_degrees) / 2);
}

// In picture widths and heights from the middle. Infinite for a point behind the camera.
inline Vec2 on_screen(const Pose& pose, const Vec3& point, double aspect = 16.0 / 9) {
  const Vec3 seen = glm::conjugate(pose.orientation) * (point - pose.position);
  return seen.z < 0 ? Vec2{seen.x / aspect, seen.y} / (-seen.z * picture_height(pose))
                    : Vec2(kUnlimited);
}

// Of the horizon.
inline Degrees slant_of(const Pose& pose) {
  return std::abs(to_degrees(std::asin((pose.orientation * kRight).y)));
}

// A tripod at the origin with a fixed lens and all of its own aiming off, but for `params`.
inline void bare_tripod(Studio& studio, Params params = {}) {
  params.merge(Params{{"position", Vec3(0)},
                      {"lens.fov", 60},
                      {"aim.lead", 0},
                      {"aim.dead_width", 0},
                      {"aim.dead_height", 0},
                      {"aim.smoothing", 0},
                      {"aim.max_rate", "none"},
                      {"aim.limit_width", "none"},
                      {"aim.limit_height", "none"}});
  studio.camera("tripod", std::move(params));
}

// Round the origin, starting dead ahead and going left.
inline Motion circling(Degrees rate, Metres radius, Metres height = 0) {
  return [=](Seconds t) { return Placed{turn_about(kUp, rate * t) * Vec3{0, height, -radius}}; };
}

}  // namespace camrig::test
