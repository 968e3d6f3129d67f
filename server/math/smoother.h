#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "math/archive.h"
#include "math/rotation.h"
#include "math/types.h"

namespace camrig {

inline constexpr double kUnlimited = std::numeric_limits<double>::infinity();

enum class Curve : std::uint8_t {
  Spring,       // Critically damped, with a natural frequency of 2 / lag.
  Exponential,  // What a per-frame lerp is meant to be.
};

// One tick of smoothing, worked out once and shared by every value that it applies to.
struct SmoothingStep {
  Curve curve = Curve::Spring;
  Seconds lag = 0;
  Seconds dt = 0;
  bool restart = false;
  double rate = 0;       // Of the decay, per second.
  double decay = 0;      // exp(-rate * dt).
  double stiffness = 0;  // Of a spring: its natural frequency, squared.
  // How far a spring has gone from critical damping, at 0, to a Butterworth filter, at 1.
  double foresight_share = 0;
  // Of the spring's ringing over the step: its cosine, and its sine over its frequency.
  double cosine = 1;
  Seconds sine_time = 0;
};

struct Smoothing {
  Seconds lag = 0;  // By which a steadily moving goal is trailed. 0 is rigid.
  Curve curve = Curve::Spring;

  // On `restart`, values go straight to their goals, at rest. A `dt` of 0 is for a change of
  // settings: the value moves with the goal, at once.
  [[nodiscard]] SmoothingStep over(Seconds dt, bool restart = false) const;

  // For a goal that is led by what is seen up to `foresight` ahead. With little of it, this is the
  // plain spring.
  [[nodiscard]] SmoothingStep over_foreseen(Seconds dt, Seconds foresight) const;
};

// A value that trails a goal. The step is solved in closed form for a goal that moves in a straight
// line within the tick, so the path does not depend on the tick rate.
template <typename T>
class Smoother {
 public:
  static T zero() {
    if constexpr (std::is_same_v<T, Quat>) {
      return {0, 0, 0, 0};
    } else {
      return T(0);
    }
  }

  const T& follow(const T& goal, const SmoothingStep& step, double max_speed = kUnlimited) {
    const Seconds old_lag = std::exchange(lag_, step.lag);
    if (step.restart || (step.lag == 0 && max_speed == kUnlimited)) {
      reset(goal);
      return value_;
    }
    if (step.dt > 0) {
      const T from = value_;
      advance(goal, step);
      if (max_speed != kUnlimited) {
        limit_speed(from, max_speed, step.dt);
      }
    } else {
      // The gap moves with the goal. A shorter lag would close it in a rush, so it shrinks now.
      value_ = goal + ((value_ - goal_) * (step.lag < old_lag ? step.lag / old_lag : 1));
    }
    goal_ = goal;
    return value_;
  }

  // Sets out for a goal that holds still through the tick.
  const T& settle_at(const T& goal, const SmoothingStep& step) {
    goal_ = goal;
    return follow(goal, step);
  }

  // Lets the value die away to zero, as an offset does.
  const T& fade(const SmoothingStep& step) { return settle_at(zero(), step); }

  void reset(const T& value, const T& velocity = zero()) {
    value_ = value;
    goal_ = value;
    velocity_ = velocity;
  }

  // As if it had long been trailing a goal that moves at `velocity`.
  void reset_trailing(const T& goal, const T& velocity, Seconds lag) {
    reset(goal, velocity);
    value_ -= velocity * lag;
    lag_ = lag;
  }

  // Moves the value without changing its velocity.
  void shift(const T& offset) { value_ += offset; }

  [[nodiscard]] const T& value() const { return value_; }
  [[nodiscard]] const T& velocity() const { return velocity_; }
  [[nodiscard]] const T& goal() const { return goal_; }
  [[nodiscard]] bool is_zero() const { return value_ == zero() && velocity_ == zero(); }

  void keep(Archive& archive) { archive.keep(value_, velocity_, goal_, lag_); }

 private:
  void advance(const T& goal, const SmoothingStep& step) {
    const T goal_velocity = (goal - goal_) * (1 / step.dt);
    const T trail = goal_velocity * step.lag;
    // The error from the steady state, and its rate of change, simply decay.
    T error = value_ - goal_ + trail;
    T drift = velocity_ - goal_velocity;
    if (step.curve == Curve::Spring) {
      const T next = (error * step.cosine) + ((drift + (error * step.rate)) * step.sine_time);
      drift = ((drift * step.cosine) -
               (((drift * step.rate) + (error * step.stiffness)) * step.sine_time)) *
              step.decay;
      error = next * step.decay;
    } else {
      error = error * step.decay;
      drift = error * -step.rate;
    }
    // Come to rest exactly, and never reach the subnormal numbers, which are slow.
    constexpr double kSettledSquared = 1e-24;
    if (glm::dot(error, error) + glm::dot(drift, drift) < kSettledSquared) {
      error = zero();
      drift = zero();
    }
    value_ = goal - trail + error;
    velocity_ = goal_velocity + drift;
  }

  void limit_speed(const T& from, double max_speed, Seconds dt) {
    const T moved = value_ - from;
    const double speed = std::sqrt(glm::dot(moved, moved)) / dt;
    if (speed > max_speed) {
      velocity_ = moved * (max_speed / (speed * dt));
      value_ = from + (velocity_ * dt);
    }
  }

  T value_ = zero();
  T velocity_ = zero();
  T goal_ = zero();
  Seconds lag_ = 0;
};

// Trails an absolute angle, which goes the short way from each goal to the next.
class AngleSmoother {
 public:
  Radians follow(Radians goal, const SmoothingStep& step) {
    return angle_.follow(nearest_turn(goal, angle_.goal()), step);
  }

  // Sets out for an angle that holds still through the tick, the short way from the present value.
  Radians settle_at(Radians goal, const SmoothingStep& step) {
    return angle_.settle_at(nearest_turn(goal, angle_.value()), step);
  }

  void reset(Radians angle) { angle_.reset(angle); }
  void keep(Archive& archive) { archive.keep(angle_); }

 private:
  Smoother<double> angle_;
};

}  // namespace camrig
