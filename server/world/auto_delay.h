#pragma once

#include <algorithm>

#include "math/archive.h"
#include "math/types.h"

namespace camrig {

// Finds the least delay at which a feed's next sample is always in before it is needed. Every
// change alters a camera's pace for a while, so the figure has room to spare, and is slow to come
// down.
class AutoDelay {
 public:
  static constexpr Seconds kInitial = 0.1;

  // `wait` is from one sample's instant to the arrival of the next. Returns the delay to use.
  Seconds observe(Seconds arrival, Seconds wait, bool after_gap) {
    if (after_gap || wait > kLongestWait) {
      return delay_;
    }
    if (waits_ == 0) {
      window_start_ = arrival;
    }
    ++waits_;
    peak_ = std::max(peak_, wait);
    if (wait > delay_) {
      delay_ = wait * kSpare;
    }
    if (arrival - window_start_ >= kWindow) {
      delay_ = peak_ * kSpare < delay_ * kWorthLowering ? peak_ * kSpare : delay_;
      peak_ = 0;
      waits_ = 0;
    }
    return delay_;
  }

  void keep(Archive& archive) { archive.keep(delay_, peak_, window_start_, waits_); }

 private:
  static constexpr double kSpare = 1.3;
  static constexpr double kWorthLowering = 0.7;
  static constexpr Seconds kWindow = 10;
  static constexpr Seconds kLongestWait = 2;

  Seconds delay_ = kInitial;
  Seconds peak_ = 0;
  Seconds window_start_ = 0;
  int waits_ = 0;
};

}  // namespace camrig
