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
  [[nodiscard]] SmoothingStep over(const Moment& moment) const {
    return smoothing_.over(moment.dt, moment.restart);
  }
  [[nodiscard]] const Smoothing& smoothing() const { return smoothing_; }

  const Vec3& follow(const Vec3& goal, const SmoothingStep& step) {
    return point_.follow(goal, step, max_speed_);
  }

  void reset(const Vec3& point) { point_.reset(point); }
  void hash(StateHash& hash) const { hash.add(point_); }

 private:
  Smoothing smoothing_;
  double max_speed_ = kUnlimited;
  Smoother<Vec3> point_;
};

}  // namespace camrig
