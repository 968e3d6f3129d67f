#include "world/source_clock.h"

#include <algorithm>

namespace camrig {
namespace {

// An error beyond this is corrected in one step.
constexpr Seconds kLargeError = 0.25;
// A stall delivers late messages too, but in a burst that soon catches up.
constexpr Seconds kLatePatience = 0.5;
// No network reorders messages by more than this, even when a slow route gives way to a quick one.
constexpr Seconds kRestart = 2;

constexpr Seconds kWindow = 1;
// Slewing changes every target's speed in proportion, so it is gentle.
constexpr Seconds kSlewTime = 4;
constexpr double kFastestSlew = 0.02;

}  // namespace

Seconds SourceClock::map(Seconds stamp, Seconds arrival) {
  if (epoch_ == 0 || has_broken(stamp, arrival)) {
    ++epoch_;
    offset_ = least_now_ = least_before_ = arrival - stamp;
    newest_stamp_ = stamp;
    window_start_ = arrival;
    late_since_.reset();
  } else {
    slew(stamp, arrival);
  }
  last_arrival_ = arrival;
  return stamp + offset_;
}

bool SourceClock::has_broken(Seconds stamp, Seconds arrival) {
  const Seconds lateness = arrival - (stamp + offset_);
  if (lateness < -kLargeError || stamp < newest_stamp_ - kRestart) {
    return true;
  }
  if (lateness <= kLargeError) {
    late_since_.reset();
    return false;
  }
  late_since_ = late_since_.value_or(arrival);
  return arrival - *late_since_ >= kLatePatience;
}

void SourceClock::slew(Seconds stamp, Seconds arrival) {
  if (late_since_) {
    // Very late messages say nothing about drift.
    newest_stamp_ = std::max(newest_stamp_, stamp);
    return;
  }
  if (arrival - window_start_ >= kWindow) {
    window_start_ = arrival;
    least_before_ = least_now_;
    least_now_ = arrival - stamp;
  }
  least_now_ = std::min(least_now_, arrival - stamp);

  // The offset moves only as the stamps advance, so later stamps always map to later times.
  if (stamp > newest_stamp_) {
    const Seconds error = std::min(least_now_, least_before_) - offset_;
    const double rate = std::clamp(error / kSlewTime, -kFastestSlew, kFastestSlew);
    offset_ += rate * std::min(stamp - newest_stamp_, kSlewTime);
    newest_stamp_ = stamp;
  }
}

}  // namespace camrig
