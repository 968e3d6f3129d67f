#pragma once

#include <optional>
#include <string_view>

#include "world/events.h"
#include "world/scenery.h"
#include "world/tracks.h"

namespace camrig {

class Camera;

// A room's cameras, for those that read others.
class CameraIndex {
 public:
  virtual ~CameraIndex() = default;
  [[nodiscard]] virtual const Camera* find(std::string_view name) const = 0;
};

// The room, as a camera sees it in one tick.
struct Surroundings {
  const Tracks& tracks;
  const Events& events;
  const Scenery& scenery;
  const CameraIndex& cameras;
  Seconds now = 0;
  Seconds dt = 0;
  bool skipped = false;  // Ticks were left out before this one.
  // Source time minus room time, on the clock that feeders share.
  std::optional<Seconds> shared_clock_lead;
};

}  // namespace camrig
