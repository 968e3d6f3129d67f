#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "support/studio.h"

// For tests of the director.
namespace camrig::test {

inline void direct(Studio& studio, Params params = {}, const std::string& name = "cam") {
  params.emplace("delay", 0);
  studio.must(SetCamera{.name = name, .rig = "director", .params = std::move(params)});
}

// Runs up to `time`, and sends the event then.
inline std::vector<Pose> run_to_event(Studio& studio, Seconds time, Event event) {
  std::vector<Pose> poses = studio.run_to(time - 1e-6);
  studio.must(AddEvent{.event = std::move(event)});
  return poses;
}

inline void extend(std::vector<Pose>& poses, const std::vector<Pose>& more) {
  poses.insert(poses.end(), more.begin(), more.end());
}

// The first pose of each shot.
inline std::vector<Pose> shots_of(std::vector<Pose> poses) {
  const auto repeats =
      std::ranges::unique(poses, {}, [](const Pose& pose) { return pose.direction->since; });
  poses.erase(repeats.begin(), repeats.end());
  return poses;
}

inline const Pose& pose_showing(const std::vector<Pose>& poses, Seconds time) {
  return *std::ranges::min_element(poses, {},
                                   [&](const Pose& pose) { return std::abs(pose.time - time); });
}

// The share of the picture's height that a figure of 1.8 m fills, standing at `feet`. It is 0 if
// its middle is outside a 16:9 picture.
inline double figure_size(const Pose& pose, const Vec3& feet) {
  const Vec3 local = glm::conjugate(pose.orientation) * (feet + Vec3{0, 0.9, 0} - pose.position);
  const double half = -local.z * std::tan(to_radians(pose.fov_degrees) / 2);
  return std::abs(local.y) < half && std::abs(local.x) < half * 16 / 9 ? 0.9 / half : 0;
}

inline constexpr double kReadable = 0.075;

}  // namespace camrig::test
