#pragma once

#include <optional>

#include "camera/playhead.h"
#include "camera/pose.h"
#include "math/smoother.h"
#include "world/track.h"

namespace camrig {

// The recent poses of another camera, kept so that it can be seen at the watcher's own playhead.
//
// Poses are not part of the room's history. So a watcher that is off pace sees the camera as it is
// now, and a replay and a live camera do not see each other at all.
class WatchedCamera {
 public:
  // Call every tick, with null if the camera has no pose. `playhead` is the watcher's.
  void observe(const Pose* pose, const Playhead::Step& playhead, Seconds now);

  // Nothing, if the camera has no pose. A time outside its history gives the nearer end.
  [[nodiscard]] std::optional<Sighting> at(Seconds time) const;

  void keep(Archive& archive) {
    track_.keep_recent(archive, kUnlimited);
    archive.keep(first_time_, cut_, off_pace_);
    archive.require(track_.size() == 0 || first_time_ <= track_.newest().time);
  }

 private:
  Track track_;
  Seconds first_time_ = 0;
  std::uint32_t cut_ = 0;
  bool off_pace_ = false;  // `track_` is on the viewer's clock, and only its newest is read.
};

}  // namespace camrig
