#include "client/algebra.h"

#include <cmath>
#include <numbers>

namespace camrig::client {
namespace {

double dot(const Quat& a, const Quat& b) {
  return (a.x * b.x) + (a.y * b.y) + (a.z * b.z) + (a.w * b.w);
}

// The rotation `b`, and then `a`.
Quat product(const Quat& a, const Quat& b) {
  return {(a.w * b.x) + (a.x * b.w) + (a.y * b.z) - (a.z * b.y),
          (a.w * b.y) - (a.x * b.z) + (a.y * b.w) + (a.z * b.x),
          (a.w * b.z) + (a.x * b.y) - (a.y * b.x) + (a.z * b.w),
          (a.w * b.w) - (a.x * b.x) - (a.y * b.y) - (a.z * b.z)};
}

}  // namespace

Vec3 mix(const Vec3& a, const Vec3& b, double fraction) {
  return {std::lerp(a.x, b.x, fraction), std::lerp(a.y, b.y, fraction),
          std::lerp(a.z, b.z, fraction)};
}

Vec3 scaled(const Vec3& vector, double factor) {
  return {vector.x * factor, vector.y * factor, vector.z * factor};
}

Vec3 moved(const Vec3& start, const Vec3& direction, double amount) {
  const Vec3 step = scaled(direction, amount);
  return {start.x + step.x, start.y + step.y, start.z + step.z};
}

double length(const Vec3& vector) {
  return std::hypot(vector.x, vector.y, vector.z);
}

double distance(const Vec3& a, const Vec3& b) {
  return length(moved(a, b, -1));
}

Quat mix(const Quat& a, const Quat& b, double fraction) {
  const double sign = dot(a, b) < 0 ? -1 : 1;
  const Quat sum{std::lerp(a.x, sign * b.x, fraction), std::lerp(a.y, sign * b.y, fraction),
                 std::lerp(a.z, sign * b.z, fraction), std::lerp(a.w, sign * b.w, fraction)};
  const double norm = std::sqrt(dot(sum, sum));
  return {sum.x / norm, sum.y / norm, sum.z / norm, sum.w / norm};
}

Quat inverse(const Quat& q) {
  return {-q.x, -q.y, -q.z, q.w};
}

Vec3 rotated(const Quat& q, const Vec3& vector) {
  const Quat result = product(product(q, {vector.x, vector.y, vector.z, 0}), inverse(q));
  return {result.x, result.y, result.z};
}

Quat turned(const Quat& q, const Vec3& velocity, double seconds) {
  const double speed = length(velocity);
  if (speed == 0) {
    return q;
  }
  const double half_angle = speed * seconds * std::numbers::pi / 360;
  const Vec3 axis = scaled(velocity, std::sin(half_angle) / speed);
  return product({axis.x, axis.y, axis.z, std::cos(half_angle)}, q);
}

Vec3 turn_between(const Quat& a, const Quat& b) {
  const Quat turn = product(b, inverse(a));
  const Vec3 axis{turn.x, turn.y, turn.z};
  const double sine = length(axis);
  const double degrees =
      std::atan2(sine, std::abs(turn.w)) * (turn.w < 0 ? -360 : 360) / std::numbers::pi;
  return scaled(axis, sine > 0 ? degrees / sine : 0);
}

}  // namespace camrig::client
