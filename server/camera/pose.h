#pragma once

#include <cstdint>
#include <optional>

#include "math/types.h"
#include "world/controls.h"

namespace camrig {

enum class PoseStatus : std::uint8_t { Tracking, Holding, TargetLost };

// What a camera shows at one tick. `Pose` in camrig.proto explains each field.
struct Pose {
  Seconds time = 0;
  Vec3 position{};
  Quat orientation = kUnrotated;
  Degrees fov_degrees = 0;
  std::uint32_t cut = 0;
  PoseStatus status = PoseStatus::Tracking;
  Vec3 velocity{};
  Vec3 angular_velocity{};  // Radians a second, about world axes.
  double rate = 1;
  std::optional<Seconds> source_time;
  ClientId driver = 0;
  std::uint32_t input_sequence = 0;
  std::optional<Quat> local_orientation;
};

}  // namespace camrig
