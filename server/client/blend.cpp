#include "client/blend.h"

#include <algorithm>
#include <cmath>

#include "client/algebra.h"

namespace camrig::client {

const TargetPose* counterpart(const TargetPose& target, const Pose& other) {
  const auto found = std::ranges::lower_bound(other.targets, target.name, {}, &TargetPose::name);
  const bool same =
      found != other.targets.end() && found->name == target.name && found->cut == target.cut;
  return same ? &*found : nullptr;
}

Pose interpolate(Pose from, const Pose& to, double fraction) {
  from.time = std::lerp(from.time, to.time, fraction);
  from.rate = to.rate;  // It is of the tick that leads up to its pose.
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
  pose.position = from_glm(to_glm(pose.position) + (to_glm(pose.velocity) * seconds));
  pose.orientation = turned(pose.orientation, to_glm(pose.angular_velocity) * seconds);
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
