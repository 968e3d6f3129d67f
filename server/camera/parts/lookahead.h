#pragma once

#include <algorithm>
#include <cmath>

#include "camera/rig.h"
#include "math/exact.h"
#include "world/ring.h"

namespace camrig {

// The backward half of the optimal smoother.
//
// The path c that minimises the sum of |c - goal|^2 + (lag^4 / 4) |c''|^2 is the closest that a
// camera can stay at its RMS acceleration. It factors into a second-order Butterworth filter run
// backwards, and the same filter run forwards. For a goal made of straight pieces, the backward one
// gives, at the playhead,
//
//   goal + lag * (velocity + sum of each later change of velocity, weighted by Re exp(-(1 - i) s /
//   lag))
//
// where s is how far ahead the change is. A smoother that trails this by `lag` has no lag at all.
// The sum slides along at a fixed cost a tick. docs/foresight.md has the rest.
//
// In slow motion it slides by whole steps all the same, a little early, and is interpolated.
template <typename T>
class Lookahead {
 public:
  // `goal_of(subject, near)` gives the goal, in the form closest to `near`. `trust` is from 0 to 1.
  template <typename GoalOf>
  T lead(const T& goal, const Moment& moment, Seconds lag, double trust, GoalOf goal_of) {
    const Future& future = *moment.future;
    const bool carries_on = !moment.restart && !moment.is_still() && lag == lag_;
    const bool is_slow = moment.off_pace && moment.dt < future.step;
    if (carries_on && is_slow && future.backwards == backwards_ && moment.dt <= early_by_) {
      early_by_ -= moment.dt;
      return at_playhead();
    }
    const bool slides = carries_on && goals_.size() > 1 && future.step == step_ &&
                        future.rewrites() == rewrites_ && future.backwards == backwards_ &&
                        (is_slow || early_by_ == 0);
    if (slides) {
      slide();
    } else {
      clear(future, lag);
    }
    early_by_ = slides && is_slow ? early_by_ + step_ - moment.dt : 0;
    const Seconds reach = std::min(future.reach, kReachInLags * lag) + kRounding;
    for (Seconds ahead = 0;
         (ahead = early_by_ + (step_ * static_cast<double>(goals_.size()))) <= reach;) {
      const std::optional<Subject>& subject = future.shared_at(ahead, cursor_);
      if (!subject) {
        break;
      }
      goals_.insert(goals_.end_index(), goal_of(*subject, goals_.empty() ? goal : goals_.back()));
      add_to_sum(goals_.size() - 1);
    }
    expect_next(future);
    before_ = std::exchange(lead_, goals_.size() > 1 ? sum(trust) : goal);
    return at_playhead();
  }

  // As new, but for the memory that it has taken.
  void reset() {
    Lookahead fresh;
    fresh.goals_ = std::move(goals_);
    fresh.goals_.clear();
    *this = std::move(fresh);
  }

  // It has not led anything since it was made or reset.
  [[nodiscard]] bool is_new() const { return lag_ == 0; }

  void keep(Archive& archive) {
    archive.keep(goals_, real_, imaginary_, ratio_, last_weight_, lag_, step_, age_, rewrites_,
                 backwards_, early_by_, before_, lead_);
    archive.require(early_by_ >= 0 && early_by_ <= 2 * step_);
  }

 private:
  static constexpr double kLifeInLags = 10;
  static constexpr double kReachInLags = 12;  // Further on, the weight is under 1e-5.
  static constexpr Seconds kRounding = 1e-9;

  [[nodiscard]] T at_playhead() const {
    return early_by_ == 0 ? lead_ : lead_ + ((before_ - lead_) * (early_by_ / step_));
  }

  // Of the straight piece that starts `index` steps ahead.
  [[nodiscard]] T velocity(std::size_t index, std::size_t steps = 1) const {
    const std::size_t from = goals_.begin_index() + index;
    return (goals_[from + steps] - goals_[from]) * (1 / (step_ * static_cast<double>(steps)));
  }

  void clear(const Future& future, Seconds lag) {
    goals_.clear();
    lag_ = lag;
    step_ = future.step;
    rewrites_ = future.rewrites();
    backwards_ = future.backwards;
    const exact::SinCos turn = exact::sin_cos(step_ / lag);
    ratio_ = Vec2{turn.cos, turn.sin} * exact::exp(-step_ / lag);
    sum_afresh();
  }

  void sum_afresh() {
    age_ = 0;
    last_weight_ = {1, 0};
    real_ = imaginary_ = Smoother<T>::zero();
    for (std::size_t index = 0; index < goals_.size(); ++index) {
      add_to_sum(index);
    }
  }

  // Takes in the goal that is `index` steps ahead. All before it are in the sum.
  void add_to_sum(std::size_t index) {
    if (index > 1) {
      const T change = velocity(index - 1) - velocity(index - 2);
      real_ += change * last_weight_.x;
      imaginary_ += change * last_weight_.y;
    }
    if (index > 0) {
      last_weight_ = times(last_weight_, ratio_);
    }
  }

  void slide() {
    // Sliding magnifies rounding errors by e every `lag`, so the sum is soon made afresh.
    age_ += step_;
    if (age_ >= kLifeInLags * lag_) {
      goals_.pop_front();
      sum_afresh();
      return;
    }
    const Vec2 back = Vec2{ratio_.x, -ratio_.y} / glm::dot(ratio_, ratio_);
    const T real = (real_ * back.x) - (imaginary_ * back.y);
    imaginary_ = (real_ * back.y) + (imaginary_ * back.x);
    real_ = goals_.size() > 2 ? real - (velocity(1) - velocity(0)) : real;
    last_weight_ = times(last_weight_, back);
    goals_.pop_front();
  }

  void expect_next(const Future& future) const {
    if (goals_.size() > 1) {
      future.expect(*this);
      const std::size_t first = goals_.begin_index();
      const std::size_t last = goals_.end_index();
      for (const std::size_t index : {first, first + 2, last - pieces_averaged(), last - 2, last}) {
        future.expect(goals_[index]);
      }
    }
  }

  // The latest velocity is measured over this many.
  [[nodiscard]] std::size_t pieces_averaged() const {
    return std::clamp<std::size_t>(static_cast<std::size_t>(lag_ / (4 * step_)), 1,
                                   goals_.size() - 1);
  }

  // Beyond what is visible, the goal is taken to keep `trust` of its latest velocity.
  [[nodiscard]] T sum(double trust) const {
    const std::size_t pieces = goals_.size() - 1;
    const std::size_t averaged = pieces_averaged();
    const T last_change = (velocity(pieces - averaged, averaged) * trust) - velocity(pieces - 1);
    return goals_[goals_.begin_index()] +
           ((velocity(0) + real_ + (last_change * last_weight_.x)) * lag_);
  }

  // As complex numbers.
  static Vec2 times(const Vec2& a, const Vec2& b) {
    return {(a.x * b.x) - (a.y * b.y), (a.x * b.y) + (a.y * b.x)};
  }

  Ring<T> goals_;  // From the playhead on, a step apart.
  T real_ = Smoother<T>::zero();
  T imaginary_ = Smoother<T>::zero();
  Vec2 ratio_{};        // Of each step's weight to the one before.
  Vec2 last_weight_{};  // At the last of `goals_`.
  Seconds lag_ = 0;
  Seconds step_ = 0;
  Seconds age_ = 0;
  std::uint32_t rewrites_ = 0;
  bool backwards_ = false;
  Seconds early_by_ = 0;            // From the playhead to the first of `goals_`.
  T lead_ = Smoother<T>::zero();    // There.
  T before_ = Smoother<T>::zero();  // A step earlier.
  Track::Cursor cursor_;
};

}  // namespace camrig
