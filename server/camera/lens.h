#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "math/exact.h"
#include "math/types.h"

namespace camrig {

inline constexpr Degrees kNarrowestFov = 0.1;
inline constexpr Degrees kWidestFov = 179;

struct Lens {
  Degrees fov_degrees = 60;  // Vertical.
  double aspect = 16.0 / 9;
  Metres near = 0.1;
  // Kept between the scenery and the near plane. Absent for a camera that passes through things.
  std::optional<Metres> clearance;
};

// Half the picture's height, one metre from the camera.
inline double half_height(Degrees fov) {
  const exact::SinCos half = exact::sin_cos(to_radians(fov) / 2);
  return half.sin / half.cos;
}

// Of the sphere that holds the near plane's corners and their clearance, however the camera turns.
inline Metres body_radius(const Lens& lens, Degrees fov) {
  // Towards 180 degrees the corners run off to infinity, and no room would hold the camera.
  constexpr double kFurthestCorner = 10;
  const double height = half_height(fov);
  const double corner = std::sqrt(1 + (height * height * (1 + (lens.aspect * lens.aspect))));
  return (lens.near * std::min(corner, kFurthestCorner)) + lens.clearance.value_or(0);
}

inline Degrees fov_of(double half_height) {
  return to_degrees(2 * exact::atan2(half_height, 1));
}

}  // namespace camrig
