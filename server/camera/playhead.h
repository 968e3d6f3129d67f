#pragma once

#include <algorithm>
#include <cmath>

#include "math/archive.h"
#include "math/types.h"

namespace camrig {

// The time at which a camera reads the world: some lag behind the room's.
class Playhead {
 public:
  // A change of lag up to this is slewed, by running a little fast or slow. A larger one is a jump.
  static constexpr Seconds kLargestSlew = 0.5;
  static constexpr double kSlewRate = 0.1;

  struct Step {
    Seconds time = 0;
    Seconds previous = 0;
    Seconds dt = 0;  // Below 0 if it runs backwards.
    Seconds lag = 0;
    bool jumped = false;
    bool off_pace = false;  // As in `Moment`.
    bool replay = false;
  };

  // With `at_once`, even a small change is a jump.
  Step advance(Seconds now, Seconds tick_dt, Seconds wanted_lag, bool at_once) {
    const Seconds change = wanted_lag - lag_;
    const bool jumped = std::abs(change) > (at_once ? 0 : kLargestSlew);
    const Seconds most = kSlewRate * std::abs(tick_dt);
    const Seconds slew = jumped ? 0 : std::clamp(change, -most, most);
    lag_ = jumped || slew == change ? wanted_lag : lag_ + slew;
    const Seconds previous = time_;
    time_ = now - lag_;
    return {
        .time = time_, .previous = previous, .dt = tick_dt - slew, .lag = lag_, .jumped = jumped};
  }

  void keep(Archive& archive) { archive.keep(lag_, time_); }

 private:
  Seconds lag_ = 0;
  Seconds time_ = 0;
};

}  // namespace camrig
