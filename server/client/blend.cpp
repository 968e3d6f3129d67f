#include "client/blend.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace camrig::client {
namespace {

Vec3 mix(const Vec3& a, const Vec3& b, double f) {
  return {std::lerp(a.x, b.x, f), std::lerp(a.y, b.y, f), std::lerp(a.z, b.z, f)};
}

double dot(const Quat& a, const Quat& b) {
  return (a.x * b.x) + (a.y * b.y) + (a.z * b.z) + (a.w * b.w);
}

// Normalised, and the short way round.
Quat mix(const Quat& a, const Quat& b, double f) {
  const double sign = dot(a, b) < 0 ? -1 : 1;
  const Quat sum{std::lerp(a.x, sign * b.x, f), std::lerp(a.y, sign * b.y, f),
                 std::lerp(a.z, sign * b.z, f), std::lerp(a.w, sign * b.w, f)};
  const double length = std::sqrt(dot(sum, sum));
  return {sum.x / length, sum.y / length, sum.z / length, sum.w / length};
}

// After `seconds` at `velocity`: a world axis times degrees a second.
Quat turned(const Quat& q, const Vec3& velocity, double seconds) {
  const double speed = std::hypot(velocity.x, velocity.y, velocity.z);
  if (speed == 0) {
    return q;
  }
  const double half_angle = speed * seconds * std::numbers::pi / 360;
  const double scale = std::sin(half_angle) / speed;
  const Quat r{velocity.x * scale, velocity.y * scale, velocity.z * scale, std::cos(half_angle)};
  return {(r.w * q.x) + (r.x * q.w) + (r.y * q.z) - (r.z * q.y),
          (r.w * q.y) - (r.x * q.z) + (r.y * q.w) + (r.z * q.x),
          (r.w * q.z) + (r.x * q.y) - (r.y * q.x) + (r.z * q.w),
          (r.w * q.w) - (r.x * q.x) - (r.y * q.y) - (r.z * q.z)};
}

// The same target in another pose, unless it has teleported between the two.
const TargetPose* counterpart(const TargetPose& target, const Pose& other) {
  const auto found = std::ranges::lower_bound(other.targets, target.name, {}, &TargetPose::name);
  const bool same =
      found != other.targets.end() && found->name == target.name && found->cut == target.cut;
  return same ? &*found : nullptr;
}

}  // namespace

Pose interpolate(Pose from, const Pose& to, double fraction) {
  from.time = std::lerp(from.time, to.time, fraction);
  from.position = mix(from.position, to.position, fraction);
  from.orientation = mix(from.orientation, to.orientation, fraction);
  from.fov = std::lerp(from.fov, to.fov, fraction);
  from.velocity = mix(from.velocity, to.velocity, fraction);
  from.angular_velocity = mix(from.angular_velocity, to.angular_velocity, fraction);
  if (from.source_time && to.source_time) {
    from.source_time = std::lerp(*from.source_time, *to.source_time, fraction);
  }
  if (from.local_orientation && to.local_orientation) {
    from.local_orientation = mix(*from.local_orientation, *to.local_orientation, fraction);
  }
  for (TargetPose& target : from.targets) {
    if (const TargetPose* const next = counterpart(target, to)) {
      target.position = mix(target.position, next->position, fraction);
      target.orientation = mix(target.orientation, next->orientation, fraction);
    }
  }
  for (Obstacle& obstacle : from.obstacles) {
    const auto next = std::ranges::lower_bound(to.obstacles, obstacle.name, {}, &Obstacle::name);
    if (next != to.obstacles.end() && next->name == obstacle.name) {
      obstacle.position = mix(obstacle.position, next->position, fraction);
      obstacle.orientation = mix(obstacle.orientation, next->orientation, fraction);
    }
  }
  return from;
}

Pose extrapolate(Pose pose, double seconds) {
  pose.position.x += pose.velocity.x * seconds;
  pose.position.y += pose.velocity.y * seconds;
  pose.position.z += pose.velocity.z * seconds;
  pose.orientation = turned(pose.orientation, pose.angular_velocity, seconds);
  pose.time += pose.rate * seconds;
  if (pose.source_time) {
    *pose.source_time += pose.rate * seconds;
  }
  pose.extrapolated = seconds;
  return pose;
}

void extrapolate_targets(Pose& pose, const Pose& before, double fraction) {
  for (TargetPose& target : pose.targets) {
    if (const TargetPose* const earlier = counterpart(target, before)) {
      target.position = mix(earlier->position, target.position, 1 + fraction);
    }
  }
}

}  // namespace camrig::client
