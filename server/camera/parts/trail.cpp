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
          .help = "How long the camera trails steady motion by. 0 is rigid. With foresight it does "
                  "not trail, and this sets how smooth it is.",
      }),
      .curve = params.choice<Curve>({
          .name = "smoothing_curve",
          .help = "A spring starts and stops gently, like Unity's SmoothDamp. Exponential starts "
                  "at once, like a lerp each frame. Foresight always uses a spring.",
          .choices = {"spring", "exponential"},
      }),
  };
}

double read_max_speed(ParamReader& params) {
  const std::optional<double> max_speed = params.optional_number({
      .name = "max_speed",
      .unit = Unit::Speed,
      .range = {0.001, kFar},
      .usual = {1, 100},
      .help = "The fastest that the camera follows. Swinging round the subject is not counted.",
  });
  return max_speed.value_or(kUnlimited);
}

void Trail::configure(ParamReader& params, Seconds default_lag) {
  smoothing_ = read_smoothing(params, default_lag);
  max_speed_ = read_max_speed(params);
  step_ = {};
}

const SmoothingStep& Trail::refreshed(KeptStep& kept, const Smoothing& smoothing,
                                      const Moment& moment) {
  const Seconds foresight = moment.future != nullptr ? moment.future->reach : 0;
  if (moment.dt != kept.step.dt || smoothing.lag != kept.lag || foresight != kept.foresight) {
    kept = {
        foresight > 0 ? smoothing.over_foreseen(moment.dt, foresight) : smoothing.over(moment.dt),
        smoothing.lag, foresight};
  }
  kept.step.restart = moment.restart;
  return kept.step;
}

Vec3 Trail::aim_point(const Moment& moment) {
  if (moment.future == nullptr) {
    aim_.reset();
    return moment.subject.pivot;
  }
  Moment aiming = moment;
  if (!aim_) {
    aim_.emplace();
    aiming.restart = true;
  }
  moment.future->expect(*aim_);
  // Light enough to keep up with a kicked ball, and to see all the future that it needs.
  constexpr Seconds kLongest = 0.1;
  const Smoothing light{.lag = std::min({kLongest, smoothing_.lag, moment.future->reach / 4})};
  return aim_->point.follow(aiming, refreshed(aim_->step, light, aiming), kPivotOf);
}

}  // namespace camrig
