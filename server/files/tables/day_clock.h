#pragma once

#include <limits>
#include <optional>

#include "base/result.h"
#include "math/types.h"

namespace camrig {

// Gives a day to each of a table's times of day, so that a recording may run through midnight.
class DayClock {
 public:
  // The first time is put on the day that brings it nearest to `near`, or else on day 0.
  explicit DayClock(std::optional<Seconds> near) : previous_(near) {}

  // Call in the order of the rows. Each time is put within 12 hours of the one before.
  Result<Seconds> place(Seconds time_of_day);

 private:
  std::optional<Seconds> previous_;
  std::optional<double> first_day_;
  bool crossed_midnight_ = false;
  Seconds earliest_ = std::numeric_limits<Seconds>::infinity();
  Seconds latest_ = -std::numeric_limits<Seconds>::infinity();
};

}  // namespace camrig
