#include "camera/watched_camera.h"

#include <algorithm>

namespace camrig {

void WatchedCamera::observe(const Pose* pose, Seconds playhead) {
  if (pose == nullptr || (track_.size() > 0 && pose->time < track_.newest().time)) {
    track_ = {};
  }
  if (pose == nullptr) {
    return;
  }
  if (track_.size() == 0) {
    first_time_ = pose->time;
  }
  track_.add({.time = pose->time,
              .position = pose->position,
              .orientation = pose->orientation,
              .teleport = pose->cut != cut_});
  cut_ = pose->cut;

  // A change of settings reads one tick back, and a tick is a second at most.
  constexpr Seconds kKept = 2;
  first_time_ = std::clamp(playhead - kKept, first_time_, pose->time);
  track_.forget_before(first_time_);
}

std::optional<Sighting> WatchedCamera::at(Seconds time) const {
  if (track_.size() == 0) {
    return std::nullopt;
  }
  return track_.at(std::clamp(time, first_time_, track_.newest().time));
}

}  // namespace camrig
