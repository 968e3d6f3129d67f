#pragma once

#include <optional>

#include "camera/pose.h"
#include "world/track.h"

namespace camrig {

// The recent poses of another camera, kept so that it can be seen at the watcher's own playhead.
class WatchedCamera {
 public:
  // Call every tick, with null if the camera has no pose. `playhead` is the watcher's.
  void observe(const Pose* pose, Seconds playhead);

  // Nothing, if the camera has no pose. A time outside its history gives the nearer end.
  [[nodiscard]] std::optional<Sighting> at(Seconds time) const;

 private:
  Track track_;
  Seconds first_time_ = 0;
  std::uint32_t cut_ = 0;
};

}  // namespace camrig
