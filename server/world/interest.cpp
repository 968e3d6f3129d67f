#include "world/interest.h"

#include "base/limits.h"

namespace camrig {
namespace {

// A playhead that is meant to be on a step may fall short of it by rounding.
constexpr Seconds kStepTolerance = 1e-7;

}  // namespace

void InterestHistory::set(Seconds time, double value) {
  const std::size_t next = first_after(time);
  const std::size_t earlier = next - steps_.begin_index();
  const bool extends_run = next == steps_.end_index() && earlier >= 2 &&
                           steps_[next - 1].value == value && steps_[next - 2].value == value;
  if (extends_run || (earlier >= 1 && steps_[next - 1].time == time)) {
    steps_[next - 1] = {time, value};
  } else if (steps_.end_index() - next <= limits::kReorderSamples) {
    steps_.insert(next, {time, value});
  }
  if (steps_.size() >= limits::kSamplesPerTrack) {
    steps_.pop_front();
  }
}

void InterestHistory::drop_after(Seconds time) {
  while (!steps_.empty() && steps_.back().time > time) {
    steps_.pop_back();
  }
}

void InterestHistory::forget_before(Seconds time) {
  while (steps_.size() > 1 && steps_[steps_.begin_index() + 1].time <= time) {
    steps_.pop_front();
  }
}

double InterestHistory::at(Seconds time) const {
  const std::size_t next = first_after(time + kStepTolerance);
  return next == steps_.begin_index() ? kUsual : steps_[next - 1].value;
}

std::size_t InterestHistory::first_after(Seconds time) const {
  return steps_.partition_point([time](const Step& step) { return step.time <= time; });
}

}  // namespace camrig
