#include "client/stream_clock.h"

#include <algorithm>

namespace camrig::client {
namespace {

constexpr double kSlewRate = 0.01;
constexpr double kWindowSeconds = 2;
// A frame that is off by more than this is not jitter.
constexpr double kLeapSeconds = 0.25;
// A burst of late frames is a stall, and passes. Lateness that lasts this long is a leap.
constexpr double kLatePatienceSeconds = 0.5;

}  // namespace

void StreamClock::observe(double room_time, double arrival) {
  const double observed = arrival - room_time;
  const double error = observed - offset_at(arrival);
  if (error > kLeapSeconds) {
    late_since_ = late_since_.value_or(arrival);
  } else {
    late_since_.reset();
  }
  if (!started_ || error < -kLeapSeconds ||
      (late_since_ && arrival - *late_since_ >= kLatePatienceSeconds)) {
    restart(observed, arrival);
    return;
  }
  if (late_since_) {
    return;
  }
  base_ = offset_at(arrival);
  base_time_ = arrival;
  if (arrival - window_start_ >= kWindowSeconds || arrival < window_start_) {
    least_before_ = least_now_;
    least_now_ = observed;
    window_start_ = arrival;
  }
  least_now_ = std::min(least_now_, observed);
  goal_ = std::min(least_now_, least_before_);
}

double StreamClock::offset_at(double local_time) const {
  const double most = kSlewRate * std::max(local_time - base_time_, 0.0);
  return base_ + std::clamp(goal_ - base_, -most, most);
}

void StreamClock::restart(double observed, double arrival) {
  started_ = true;
  base_ = goal_ = least_now_ = least_before_ = observed;
  base_time_ = window_start_ = arrival;
  late_since_.reset();
}

}  // namespace camrig::client
