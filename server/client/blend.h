#pragma once

#include "camrig/messages.h"

// Poses between and beyond those that were received. Their lists must be in order of name.
namespace camrig::client {

// The same target in another pose, unless it has teleported between the two.
const TargetPose* counterpart(const TargetPose& target, const Pose& other);

Pose interpolate(Pose from, const Pose& to, double fraction);

// Moves the camera on at its own velocities. Its targets stay.
Pose extrapolate(Pose pose, double seconds);

// Moves each target on by `fraction` of the step that it has made since `before`.
void extrapolate_targets(Pose& pose, const Pose& before, double fraction);

}  // namespace camrig::client
