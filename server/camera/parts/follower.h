#pragma once

#include "camera/parts/lookahead.h"

namespace camrig {

// This step of `smoothing`, with whatever foresight the moment has.
inline SmoothingStep step_of(const Smoothing& smoothing, const Moment& moment) {
  SmoothingStep step = moment.future != nullptr
                           ? smoothing.over_foreseen(moment.dt, moment.future->reach)
                           : smoothing.over(moment.dt);
  step.restart = moment.restart;
  return step;
}

// Smooths anything that is worked out from the subject: a point (`Vec3`), an absolute angle or a
// size (`double`), or an orientation (`Quat`). It trails the goal, or with foresight moves with it.
template <typename T>
class Follower {
 public:
  // `goal_of(subject, near)` gives the goal, in the form closest to `near`.
  template <typename GoalOf>
  const T& follow(const Moment& moment, const SmoothingStep& step, GoalOf goal_of,
                  double max_speed = kUnlimited) {
    goal_ = goal_of(moment.subject, goal_);
    if (moment.future == nullptr || step.lag == 0) {
      return value_.follow(goal_, step, max_speed);
    }
    if (!lookahead_) {
      lookahead_.emplace();
    }
    const T ahead = lookahead_->lead(goal_, moment, step.lag, step.foresight_share, goal_of);
    if (step.restart) {
      value_.reset_trailing(ahead, (ahead - goal_) * (1 / step.lag), step.lag);
      return value_.value();
    }
    return value_.follow(ahead, step, max_speed);
  }

  // For a goal that depends on the one before: what the next is to be near.
  void start_from(const T& goal) { goal_ = goal; }
  [[nodiscard]] const T& goal() const { return goal_; }

  Smoother<T>& smoother() { return value_; }

  void hash(StateHash& hash) const { hash.add(value_); }

 private:
  T goal_ = Smoother<T>::zero();
  Smoother<T> value_;
  Boxed<Lookahead<T>> lookahead_;
};

// The usual goals.
inline constexpr auto kPivotOf = [](const Subject& subject, const Vec3& /*near*/) {
  return subject.pivot;
};
inline constexpr auto kHeadingOf = [](const Subject& subject, Radians near) {
  return nearest_turn(subject.target.heading, near);
};
// The result needs normalising.
inline constexpr auto kFacingOf = [](const Subject& subject, const Quat& near) {
  return same_sign(subject.target.facing(), near);
};

}  // namespace camrig
