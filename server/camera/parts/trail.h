#pragma once

#include "camera/rig.h"

namespace camrig {

inline constexpr Seconds kFollowingLag = 0.3;

// Reads `smoothing` and `smoothing_curve`.
Smoothing read_smoothing(ParamReader& params, Seconds default_lag);

// A point that trails a goal, by the `smoothing`, `smoothing_curve` and `max_speed` parameters.
class Trail {
 public:
  void configure(ParamReader& params, Seconds default_lag = kFollowingLag);

  // This tick's smoothing, for the point and for anything that should lag with it.
  const SmoothingStep& over(const Moment& moment) {
    if (moment.dt != step_.dt) {
      step_ = smoothing_.over(moment.dt);
    }
    step_.restart = moment.restart;
    return step_;
  }
  [[nodiscard]] double max_speed() const { return max_speed_; }
  [[nodiscard]] const Smoothing& smoothing() const { return smoothing_; }

  // A new camera starts at its goal. After a cut, a running one has the lag that it will keep.
  const Vec3& follow_subject(const Moment& moment) {
    const SmoothingStep& step = over(moment);
    if (moment.restart && moment.shown != nullptr) {
      const Vec3 velocity = limit_length(moment.subject.target.velocity, max_speed_);
      point_.reset_trailing(moment.subject.pivot, velocity, step.lag);
      return point_.value();
    }
    return follow(moment.subject.pivot, step);
  }

  const Vec3& follow(const Vec3& goal, const SmoothingStep& step) {
    return point_.follow(goal, step, max_speed_);
  }

  void reset(const Vec3& point) { point_.reset(point); }
  void hash(StateHash& hash) const { hash.add(point_); }

 private:
  Smoothing smoothing_;
  SmoothingStep step_;  // Kept while the tick's length stays the same.
  double max_speed_ = kUnlimited;
  Smoother<Vec3> point_;
};

}  // namespace camrig
