#pragma once

#include <algorithm>
#include <cmath>
#include <ostream>
#include <string>

#include <gmock/gmock.h>

#include "base/result.h"
#include "math/types.h"

namespace glm {

// Google Test finds these by name.
// NOLINTBEGIN(readability-identifier-naming)
inline void PrintTo(const dvec3& v, std::ostream* out) {
  *out << fmt::format("({:.9g}, {:.9g}, {:.9g})", v.x, v.y, v.z);
}

inline void PrintTo(const dquat& q, std::ostream* out) {
  *out << fmt::format("({:.9g}, {:.9g}, {:.9g}, {:.9g})", q.x, q.y, q.z, q.w);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace glm

// These use the C library's trigonometry, and so are independent of the code under test.
namespace camrig::test {

inline Quat xyzw(double x, double y, double z, double w) {
  return {w, x, y, z};
}

inline Quat turn_about(const Vec3& axis, Degrees angle) {
  const double half = to_radians(angle) / 2;
  return {std::cos(half), glm::normalize(axis) * std::sin(half)};
}

inline Degrees angle_between(const Vec3& one, const Vec3& other) {
  return to_degrees(std::atan2(glm::length(glm::cross(one, other)), glm::dot(one, other)));
}

inline Degrees angle_between(const Quat& one, const Quat& other) {
  const Quat turn = glm::conjugate(one) * other;
  return to_degrees(2 * std::atan2(glm::length(Vec3{turn.x, turn.y, turn.z}), std::abs(turn.w)));
}

inline Degrees yaw_degrees(const Quat& rotation) {
  const Vec3 forward = rotation * kForward;
  return to_degrees(std::atan2(-forward.x, -forward.z));
}

inline Degrees pitch_degrees(const Quat& rotation) {
  return to_degrees(std::asin(std::clamp((rotation * kForward).y, -1.0, 1.0)));
}

// From one angle to the other, the short way.
inline Degrees short_turn(Degrees from, Degrees to) {
  return std::remainder(to - from, 360);
}

inline testing::AssertionResult near(const Vec3& actual, const Vec3& expected,
                                     double tolerance = 1e-6) {
  if (glm::distance(actual, expected) <= tolerance) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << testing::PrintToString(actual) << " is not within "
                                     << tolerance << " of " << testing::PrintToString(expected);
}

inline testing::AssertionResult near(const Quat& actual, const Quat& expected,
                                     Degrees tolerance = 2e-4) {
  if (angle_between(actual, expected) <= tolerance) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << testing::PrintToString(actual) << " is " << angle_between(actual, expected)
         << " degrees from " << testing::PrintToString(expected);
}

template <typename T>
testing::AssertionResult accepted(const Result<T>& result) {
  return result ? testing::AssertionSuccess()
                : testing::AssertionFailure() << result.error().message;
}

// Refused, naming `field`, with `words` in the message.
template <typename T>
testing::AssertionResult refused(const Result<T>& result, const std::string& field,
                                 const std::string& words) {
  if (result) {
    return testing::AssertionFailure() << "it was accepted";
  }
  const Error& error = result.error();
  if (error.field != field || error.message.find(words) == std::string::npos) {
    return testing::AssertionFailure() << "field '" << error.field << "': " << error.message;
  }
  return testing::AssertionSuccess();
}

}  // namespace camrig::test
