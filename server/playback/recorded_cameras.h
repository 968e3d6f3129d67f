#pragma once

#include <cstdint>
#include <vector>

#include "playback/deck.h"
#include "playback/reel.h"

namespace camrig {

// What clients see of a log's own cameras. Rates, velocities and cuts are those of the playback, so
// that a client can treat these poses as it does live ones.
class RecordedCameras {
 public:
  // `reel` is at the position of `move`, and `dt` is the length of a tick.
  void show(const Reel& reel, const Deck::Move& move, Seconds dt);
  // Each stands still where it is.
  void hold();

  [[nodiscard]] const TickPoses& poses() const { return shown_.poses; }

 private:
  struct Showing {
    TickPoses poses;
    std::vector<std::uint32_t> recorded_cuts;  // One for each pose.
  };

  Showing shown_;
  Showing last_;
  // A camera that comes back counts on from this, so it still shows a cut.
  std::uint32_t highest_cut_ = 0;
};

}  // namespace camrig
