#include "client/algebra.h"

#include <cmath>

#include <glm/gtc/quaternion.hpp>

namespace camrig::client {
namespace {

// `q` or its negative, which is the same rotation.
glm::dquat on_side_of(const glm::dquat& other, const glm::dquat& q) {
  return glm::dot(other, q) < 0 ? -q : q;
}

}  // namespace

Vec3 mix(const Vec3& a, const Vec3& b, double fraction) {
  return from_glm(to_glm(a) + ((to_glm(b) - to_glm(a)) * fraction));
}

Quat mix(const Quat& a, const Quat& b, double fraction) {
  const glm::dquat from = to_glm(a);
  return from_glm(glm::normalize(from + ((on_side_of(from, to_glm(b)) - from) * fraction)));
}

Quat turned(const Quat& q, const glm::dvec3& turn) {
  const double degrees = glm::length(turn);
  return degrees == 0 ? q
                      : from_glm(glm::angleAxis(glm::radians(degrees), turn / degrees) * to_glm(q));
}

// `glm::angle` takes an arccosine, which loses a small turn.
glm::dvec3 turn_between(const Quat& a, const Quat& b) {
  const glm::dquat turn = on_side_of(to_glm(a), to_glm(b)) * glm::conjugate(to_glm(a));
  const glm::dvec3 axis{turn.x, turn.y, turn.z};
  const double sine = glm::length(axis);
  return sine > 0 ? axis * (glm::degrees(2 * std::atan2(sine, turn.w)) / sine) : axis;
}

}  // namespace camrig::client
