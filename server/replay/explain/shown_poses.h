#pragma once

#include "math/frame.h"
#include "replay/explain/stance.h"
#include "replay/log_player.h"

namespace camrig {

// The poses of the player's last tick as spectators got them: those that were recorded, or if the
// log has none, those of the cameras run again. They may lie in `scratch`. An error is damage.
Result<const v1::Frame*> shown_poses(LogPlayer& player, v1::Frame& scratch);

// These two are for a pose that `shown_poses` gave.
Stance shown_stance(const v1::Pose& pose);
void reframe_pose(Frame frame, v1::Pose& pose);

}  // namespace camrig
