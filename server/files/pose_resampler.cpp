#include "files/pose_resampler.h"

#include <cmath>

#include "math/rotation.h"

namespace camrig {
namespace {

// More than the rounding of a room time within the longest bake.
constexpr Seconds kOnTick = 1e-9;

}  // namespace

Pose blend_at(Seconds time, Pose pose, const Pose& next) {
  const double fraction = (time - pose.time) / (next.time - pose.time);
  pose.position += (next.position - pose.position) * fraction;
  pose.orientation = slerp(pose.orientation, next.orientation, fraction);
  pose.fov_degrees = std::lerp(pose.fov_degrees, next.fov_degrees, fraction);
  pose.time = time;
  return pose;
}

std::optional<Pose> PoseResampler::at(Seconds time) {
  while (poses_.size() > 1 && poses_[1].time <= time + kOnTick) {
    poses_.pop_front();
  }
  if (poses_.empty() || poses_.front().time > time + kOnTick) {
    return std::nullopt;
  }
  Pose pose = poses_.front();
  if (pose.time < time - kOnTick && poses_.size() > 1 && poses_[1].cut == pose.cut) {
    return blend_at(time, pose, poses_[1]);
  }
  pose.time = time;
  return pose;
}

}  // namespace camrig
