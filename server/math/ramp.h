#pragma once

#include <cmath>

namespace camrig {

// From 0 at `low` to 1 at `high`, with no corner. If the two are equal, it is a step.
inline double ramp_between(double low, double high, double value) {
  if (value >= high) {
    return 1;
  }
  const double share = value <= low ? 0 : (value - low) / (high - low);
  return share * share * (3 - (2 * share));
}

// `value` up to `free` either way. Beyond that it closes in on `limit`, with no corner.
inline double cushioned(double value, double free, double limit) {
  if (std::abs(value) <= free) {
    return value;
  }
  const double excess = std::abs(value) - free;
  const double room = limit - free;
  return std::copysign(free + (excess * room / std::sqrt((excess * excess) + (room * room))),
                       value);
}

}  // namespace camrig
