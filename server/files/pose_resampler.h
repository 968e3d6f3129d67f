#pragma once

#include <deque>
#include <optional>

#include "camera/pose.h"

namespace camrig {

// Between two poses of one shot.
Pose blend_at(Seconds time, Pose pose, const Pose& next);

// One camera's poses, taken at ticks and read at another rate.
class PoseResampler {
 public:
  // `pose.time` must not fall.
  void add(const Pose& pose) { poses_.push_back(pose); }

  // The pose of a tick that lies at `time`, or a blend of the two around it. If there is a cut
  // between them, or no later one, it is the earlier. There is none before the first.
  // `time` must not fall: older poses are forgotten.
  std::optional<Pose> at(Seconds time);

 private:
  std::deque<Pose> poses_;
};

}  // namespace camrig
