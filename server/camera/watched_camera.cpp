#include "camera/watched_camera.h"

#include <algorithm>
#include <utility>

namespace camrig {

void WatchedCamera::observe(const Pose* pose, const Playhead::Step& playhead, Seconds now) {
  if (pose == nullptr || pose->replay != playhead.replay) {
    track_ = {};
    return;
  }
  const Seconds time = playhead.off_pace ? now : pose->time;
  if (std::exchange(off_pace_, playhead.off_pace) != playhead.off_pace ||
      (track_.size() > 0 && time < track_.newest().time)) {
    track_ = {};
  }
  if (track_.size() == 0) {
    first_time_ = time;
  }
  track_.add({.time = time,
              .position = pose->position,
              .orientation = pose->orientation,
              .teleport = pose->cut != cut_});
  cut_ = pose->cut;

  // A change of settings reads one tick back, and a tick is a second at most.
  constexpr Seconds kKept = 2;
  first_time_ = off_pace_ ? time : std::clamp(playhead.time - kKept, first_time_, time);
  track_.forget_before(first_time_);
}

std::optional<Sighting> WatchedCamera::at(Seconds time) const {
  if (track_.size() == 0) {
    return std::nullopt;
  }
  return track_.at(std::clamp(time, first_time_, track_.newest().time));
}

}  // namespace camrig
