#pragma once

#include <numbers>

#include <glm/ext/quaternion_common.hpp>
#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/quaternion_geometric.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

// Inside the program: right-handed, +Y up, things face -Z, metres, seconds, radians.
namespace camrig {

using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;
using Quat = glm::dquat;  // Constructed as (w, x, y, z).

using Seconds = double;
using Metres = double;
using Radians = double;
using Degrees = double;

inline constexpr double kPi = std::numbers::pi;

inline constexpr Vec3 kRight{1, 0, 0};
inline constexpr Vec3 kUp{0, 1, 0};
inline constexpr Vec3 kForward{0, 0, -1};
inline constexpr Quat kUnrotated{1, 0, 0, 0};

constexpr Radians to_radians(Degrees angle) {
  return angle / 180 * kPi;
}

constexpr Degrees to_degrees(Radians angle) {
  return angle / kPi * 180;
}

}  // namespace camrig
