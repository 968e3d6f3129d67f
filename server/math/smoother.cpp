#include "math/smoother.h"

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
          .decay = exact::exp(-rate * dt)};
}

}  // namespace camrig
