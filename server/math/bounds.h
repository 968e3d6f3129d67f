#pragma once

#include <cmath>

#include <glm/common.hpp>

#include "base/limits.h"
#include "math/types.h"

namespace camrig {

// These are false for a NaN.
inline bool within(double number, double bound) {
  return std::abs(number) <= bound;
}

inline bool within(const Vec2& vector, double bound) {
  return within(vector.x, bound) && within(vector.y, bound);
}

inline bool within(const Vec3& vector, double bound) {
  return within(vector.x, bound) && within(vector.y, bound) && within(vector.z, bound);
}

// For positions that input can push without end.
inline Vec3 keep_in_world(const Vec3& position) {
  return glm::clamp(position, -limits::kCoordinateMetres, limits::kCoordinateMetres);
}

}  // namespace camrig
