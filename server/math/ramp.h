#pragma once

namespace camrig {

// From 0 at `low` to 1 at `high`, with no corner. If the two are equal, it is a step.
inline double ramp_between(double low, double high, double value) {
  if (value >= high) {
    return 1;
  }
  const double share = value <= low ? 0 : (value - low) / (high - low);
  return share * share * (3 - (2 * share));
}

}  // namespace camrig
