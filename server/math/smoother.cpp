#include "math/smoother.h"

#include <algorithm>

#include "math/exact.h"

namespace camrig {

SmoothingStep Smoothing::over(Seconds dt, bool restart) const {
  // A shorter lag cannot be seen, and its rate could overflow.
  constexpr Seconds kRigid = 1e-5;
  if (lag < kRigid) {
    return {.curve = curve, .dt = dt, .restart = restart};
  }
  const double rate = (curve == Curve::Spring ? 2 : 1) / lag;
  return {.curve = curve,
          .lag = lag,
          .dt = dt,
          .restart = restart,
          .rate = rate,
          .decay = exact::exp(-rate * dt),
          .stiffness = rate * rate,
          .sine_time = dt};
}

SmoothingStep Smoothing::over_foreseen(Seconds dt, Seconds foresight) const {
  SmoothingStep step = Smoothing{.lag = lag}.over(dt);
  if (step.lag == 0) {
    return step;
  }
  // Twice the lag shows nearly all of the future that matters.
  step.foresight_share = std::min(foresight / (2 * lag), 1.0);
  const double damping_squared = 1 - (step.foresight_share / 2);
  step.rate = 2 * damping_squared / lag;
  step.decay = exact::exp(-step.rate * dt);
  step.stiffness = 2 * step.rate / lag;
  const double frequency = step.rate * std::sqrt((1 / damping_squared) - 1);
  if (frequency > 0) {
    const exact::SinCos ringing = exact::sin_cos(frequency * dt);
    step.cosine = ringing.cos;
    step.sine_time = ringing.sin / frequency;
  }
  return step;
}

}  // namespace camrig
