#pragma once

#include <string>

#include "camera/pose.h"
#include "math/frame.h"
#include "room/targets.h"

namespace camrig::v1 {
class Direction;
class Pose;
}  // namespace camrig::v1

namespace camrig {

void write_direction(const Direction& direction, v1::Direction& out);

// Replaces all of `out`, reusing its memory.
void write_pose(const std::string& camera, const Pose& pose, Frame frame, v1::Pose& out);

// The inverse for the program's own frame, as a log has it. Targets and obstacles are passed over.
Result<> read_pose(const v1::Pose& pose, Pose& out);

// Adds every target, as it was at the time of `out`.
void write_targets_seen(const Targets& targets, Frame frame, v1::Pose& out);

// The same for obstacles.
void write_obstacles_seen(const Scenery& scenery, const Tracks& tracks, Frame frame, v1::Pose& out);

// Adds the targets and obstacles of a pose in the program's own frame. False if they are malformed.
bool copy_sights(const v1::Pose& from, Frame frame, v1::Pose& out);

}  // namespace camrig
