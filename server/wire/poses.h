#pragma once

#include <string>
#include <vector>

#include "camera/pose.h"
#include "math/frame.h"
#include "room/targets.h"

namespace camrig::v1 {
class Frame;
class Pose;
}  // namespace camrig::v1

namespace camrig {

// Replaces all of `out`, reusing its memory.
void write_pose(const std::string& camera, const Pose& pose, Frame frame, v1::Pose& out);

// Adds every target, as it was at the time of `out`.
void write_targets_seen(const Targets& targets, Frame frame, v1::Pose& out);

// The same for obstacles.
void write_obstacles_seen(const Scenery& scenery, const Tracks& tracks, Frame frame, v1::Pose& out);

// A frame as serialized `ServerMessage`s that each fit a datagram and can be used alone.
std::vector<std::string> to_datagrams(const v1::Frame& frame);

}  // namespace camrig
