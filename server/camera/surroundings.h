#pragma once

#include <optional>

#include "world/events.h"
#include "world/scenery.h"
#include "world/tracks.h"

namespace camrig {

// The room, as a camera sees it in one tick.
struct Surroundings {
  const Tracks& tracks;
  const Events& events;
  const Scenery& scenery;
  Seconds now = 0;
  Seconds dt = 0;
  bool skipped = false;  // Ticks were left out before this one.
  // Source time minus room time, on the clock that feeders share.
  std::optional<Seconds> shared_clock_lead;
};

}  // namespace camrig
