#pragma once

#include <glm/ext/quaternion_double.hpp>
#include <glm/vec3.hpp>

#include "camrig/messages.h"

// The installed headers have no GLM, so sums on their vectors and rotations go through these. They
// hold in either handedness.
namespace camrig::client {

inline glm::dvec3 to_glm(const Vec3& v) {
  return {v.x, v.y, v.z};
}
inline glm::dquat to_glm(const Quat& q) {
  return {q.w, q.x, q.y, q.z};
}
inline Vec3 from_glm(const glm::dvec3& v) {
  return {v.x, v.y, v.z};
}
inline Quat from_glm(const glm::dquat& q) {
  return {q.x, q.y, q.z, q.w};
}

// Unlike `glm::mix`, it leaves a point that does not move exactly where it is.
Vec3 mix(const Vec3& a, const Vec3& b, double fraction);
// Normalised, and the short way round.
Quat mix(const Quat& a, const Quat& b, double fraction);

// `turn` is a world axis times degrees.
Quat turned(const Quat& q, const glm::dvec3& turn);
// The turn from `a` to `b`, the short way round.
glm::dvec3 turn_between(const Quat& a, const Quat& b);

}  // namespace camrig::client
