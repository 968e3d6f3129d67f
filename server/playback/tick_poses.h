#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "camera/pose.h"
#include "replay/log_player.h"

namespace camrig {

struct NamedPose {
  std::string camera;
  Pose pose;
};

// In order of name.
using TickPoses = std::vector<NamedPose>;

// Of the tick that `player` last ran: those that were recorded, or else those of its cameras. It
// reuses the memory of `out`.
Result<> read_tick_poses(LogPlayer& player, TickPoses& out);

// Null if the camera has none.
const NamedPose* find_pose(const TickPoses& poses, std::string_view camera);

}  // namespace camrig
