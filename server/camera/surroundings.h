#pragma once

#include <optional>
#include <string_view>

#include "world/events.h"
#include "world/scenery.h"
#include "world/tracks.h"

namespace camrig {

class Camera;
class Witness;

// A room's cameras, for those that read others.
class CameraIndex {
 public:
  virtual ~CameraIndex() = default;
  [[nodiscard]] virtual const Camera* find(std::string_view name) const = 0;
};

// The newest instant of the action. A live camera's playhead is its delay and foresight behind
// this.
struct Present {
  Seconds time = 0;  // Room time. It may fall between ticks.
  Seconds dt = 0;    // Since the last step: 0 if the action is paused, below 0 if it is reversed.
  bool jumped = false;  // It did not run here, so every camera cuts.
};

// The room, as a camera sees it in one tick.
struct Surroundings {
  const Tracks& tracks;
  const Events& events;
  const Scenery& scenery;
  const CameraIndex& cameras;
  // The viewer's clock, for input and blends. `now` must rise, and be that of `Command::time`.
  Seconds now = 0;
  Seconds dt = 0;  // Above 0.
  // In a live room it keeps time with that clock. Whoever plays a log can set the two apart.
  Present present;
  Seconds history = 0;  // How far behind the present a playhead can be sent.
  // Source time minus room time, on the clock that feeders share.
  std::optional<Seconds> shared_clock_lead;
  Witness* witness = nullptr;  // Null, except while a log is being explained.
};

}  // namespace camrig
