#pragma once

#include "math/exact.h"
#include "math/types.h"

namespace camrig {

inline constexpr Degrees kNarrowestFov = 0.1;
inline constexpr Degrees kWidestFov = 179;

struct Lens {
  Degrees fov_degrees = 60;  // Vertical.
  double aspect = 16.0 / 9;
};

// Half the picture's height, one metre from the camera.
inline double half_height(Degrees fov) {
  const exact::SinCos half = exact::sin_cos(to_radians(fov) / 2);
  return half.sin / half.cos;
}

inline Degrees fov_of(double half_height) {
  return to_degrees(2 * exact::atan2(half_height, 1));
}

}  // namespace camrig
