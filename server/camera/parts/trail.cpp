#include "camera/parts/trail.h"

namespace camrig {

Smoothing read_smoothing(ParamReader& params, Seconds default_lag) {
  return {
      .lag = params.number({
          .name = "smoothing",
          .unit = Unit::Time,
          .fallback = default_lag,
          .range = {0, 60},
          .usual = {0, 2},
          .help = "How long the camera trails steady motion by. 0 is rigid.",
      }),
      .curve = params.choice<Curve>({
          .name = "smoothing_curve",
          .help = "A spring starts and stops gently, like Unity's SmoothDamp. Exponential starts "
                  "at once, like a lerp each frame.",
          .choices = {"spring", "exponential"},
      }),
  };
}

void Trail::configure(ParamReader& params, Seconds default_lag) {
  smoothing_ = read_smoothing(params, default_lag);
  step_ = smoothing_.over(0);
  const std::optional<double> max_speed = params.optional_number({
      .name = "max_speed",
      .unit = Unit::Speed,
      .range = {0.001, kFar},
      .usual = {1, 100},
      .help = "The fastest that the camera follows. Swinging round the subject is not counted.",
  });
  max_speed_ = max_speed.value_or(kUnlimited);
}

}  // namespace camrig
