#pragma once

#include "camera/parts/follower.h"

namespace camrig {

inline constexpr Seconds kFollowingLag = 0.3;

// Reads `smoothing` and `smoothing_curve`.
Smoothing read_smoothing(ParamReader& params, Seconds default_lag);

// Reads `max_speed`, which is `kUnlimited` if it is not set.
double read_max_speed(ParamReader& params);

// Follows the subject's pivot, by the `smoothing`, `smoothing_curve` and `max_speed` parameters.
class Trail {
 public:
  void configure(ParamReader& params, Seconds default_lag = kFollowingLag);

  [[nodiscard]] double max_speed() const { return max_speed_; }

  // This tick's smoothing, for the pivot and for anything that should move with it.
  const SmoothingStep& over(const Moment& moment) { return refreshed(step_, smoothing_, moment); }

  const Vec3& follow_subject(const Moment& moment) { return follow(moment, kPivotOf); }

  template <typename GoalOf>
  const Vec3& follow(const Moment& moment, GoalOf goal_of) {
    const SmoothingStep& step = over(moment);
    const Vec3& point = point_.follow(moment, step, goal_of, max_speed_);
    // A new camera starts at its goal. After a cut, a running one has the lag that it will keep.
    if (moment.restart && moment.shown != nullptr && moment.future == nullptr) {
      const Vec3 velocity = limit_length(moment.subject.target.velocity, max_speed_);
      point_.smoother().reset_trailing(Vec3(point), velocity, step.lag);
    }
    return point;
  }

  // Where to look: the subject itself. Foresight takes the feed's jitter out of it, with no lag.
  Vec3 aim_point(const Moment& moment);

  void keep(Archive& archive) { archive.keep(point_, aim_); }

 private:
  // A step is kept while nothing that it depends on changes.
  struct KeptStep {
    SmoothingStep step;
    Seconds lag = -1;
    Seconds foresight = 0;
  };

  struct SteadyAim {
    KeptStep step;
    Follower<Vec3> point;

    void keep(Archive& archive) { archive.keep(point); }
  };

  static const SmoothingStep& refreshed(KeptStep& kept, const Smoothing& smoothing,
                                        const Moment& moment);

  Smoothing smoothing_;
  KeptStep step_;
  double max_speed_ = kUnlimited;
  Follower<Vec3> point_;
  Boxed<SteadyAim> aim_;
};

}  // namespace camrig
