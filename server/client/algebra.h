#pragma once

#include "camrig/messages.h"

// Sums on the library's own vectors and rotations. They hold in either handedness.
namespace camrig::client {

Vec3 mix(const Vec3& a, const Vec3& b, double fraction);
Vec3 scaled(const Vec3& vector, double factor);
Vec3 moved(const Vec3& start, const Vec3& direction, double amount);
double length(const Vec3& vector);
double distance(const Vec3& a, const Vec3& b);

// Normalised, and the short way round.
Quat mix(const Quat& a, const Quat& b, double fraction);
Quat inverse(const Quat& q);
Vec3 rotated(const Quat& q, const Vec3& vector);
// After `seconds` at `velocity`: a world axis times degrees a second.
Quat turned(const Quat& q, const Vec3& velocity, double seconds);
// The world axis times the degrees that turn `a` into `b`, the short way round.
Vec3 turn_between(const Quat& a, const Quat& b);

}  // namespace camrig::client
