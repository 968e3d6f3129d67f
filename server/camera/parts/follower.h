#pragma once

#include <utility>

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
    const bool turned = std::exchange(backwards_, moment.backwards) != moment.backwards;
    if (moment.future == nullptr || step.lag == 0) {
      if (turned) {
        turn_round(value_.goal(), 0);
      }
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
    if (turned) {
      turn_round(ahead, step.foresight_share);
    }
    return value_.follow(ahead, step, max_speed);
  }

  // As new, but for the memory that it has taken.
  void reset() {
    goal_ = Smoother<T>::zero();
    value_ = {};
    backwards_ = false;
    if (lookahead_) {
      lookahead_->reset();
    }
  }

  // For a goal that depends on the one before: what the next is to be near.
  void start_from(const T& goal) { goal_ = goal; }
  [[nodiscard]] const T& goal() const { return goal_; }

  Smoother<T>& smoother() { return value_; }

  void keep(Archive& archive) {
    // Memory that was only held on to must not make two equal states differ.
    const bool unused = !archive.is_loading() && lookahead_ && lookahead_->is_new();
    Boxed<Lookahead<T>> none;
    archive.keep(goal_, value_, unused ? none : lookahead_, backwards_);
  }

 private:
  // When the action is reversed, momentum would carry the camera on the old way. One that moves
  // with its goal turns back with it. One that trails stops, since the goal now comes towards it.
  void turn_round(T last_goal, double foresight_share) {
    const T gap = value_.value() - last_goal;
    value_.reset(last_goal, value_.velocity() * -foresight_share);
    value_.shift(gap);
  }

  T goal_ = Smoother<T>::zero();
  Smoother<T> value_;
  Boxed<Lookahead<T>> lookahead_;
  bool backwards_ = false;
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
