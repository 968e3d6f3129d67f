#pragma once

#include "camrig/messages.h"

// Carries a camera across a gap of several ticks, on the curve that its velocities give.
namespace camrig::client {

struct Gap {
  double seconds = 0;
  double ticks = 0;
  bool opens_shot = false;  // No earlier pose of this shot is held.
};

// Bends `pose`, which is that fraction along the straight line from `from` to `to`.
void bridge(Pose& pose, const Pose& from, const Pose& to, const Gap& gap, double fraction);

}  // namespace camrig::client
