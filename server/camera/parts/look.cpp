#include "camera/parts/look.h"

#include <algorithm>

namespace camrig {

LookSettings read_look(ParamReader& params, Seconds default_lag) {
  return {
      .sensitivity = params.number({
          .name = "sensitivity",
          .fallback = 1,
          .range = {0, 100},
          .usual = {0.1, 3},
          .help = "Degrees turned for each degree of look input.",
      }),
      .invert_y = params.flag({
          .name = "invert_y",
          .fallback = false,
          .help = "Reverses up and down in look input.",
      }),
      .smoothing = {.lag = params.number({
                        .name = "look_smoothing",
                        .unit = Unit::Time,
                        .fallback = default_lag,
                        .range = {0, 60},
                        .usual = {0, 0.5},
                        .help = "How long the view trails the user's own input by.",
                    })},
  };
}

void ViewAngle::configure_yaw(ParamReader& params, const Names& names, std::string_view help) {
  const Radians rest = params.number({
      .name = names.angle,
      .unit = Unit::Yaw,
      .fallback = 0,
      .range = kAnyYaw,
      .usual = kHalfTurns,
      .help = help,
  });
  const auto read_limit = [&](std::string_view name, std::string_view other) {
    return params.optional_number({
        .name = name,
        .unit = Unit::Yaw,
        .range = kAnyYaw,
        .usual = kHalfTurns,
        .help = "Give both limits, or neither to turn freely.",
        .mirror = other,
    });
  };
  const std::optional<Radians> min = read_limit(names.min, names.max);
  const std::optional<Radians> max = read_limit(names.max, names.min);
  params.require(min.has_value() == max.has_value(), names.min,
                 fmt::format("and {} must be given together", names.max));
  params.require(min <= max, names.min, fmt::format("must not be above {}", names.max));
  configure(rest, min && max ? std::optional(Range{*min, *max}) : std::nullopt,
            params.sets(names.angle));
}

void ViewAngle::configure_pitch(ParamReader& params, const Names& names, Degrees start,
                                Range limits, std::string_view help) {
  const auto read = [&](std::string_view name, Degrees fallback, std::string_view text) {
    return params.number({.name = name,
                          .unit = Unit::Angle,
                          .fallback = fallback,
                          .range = kAnyPitch,
                          .help = text});
  };
  const Radians rest = read(names.angle, start, help);
  const Radians min = read(names.min, limits.min, "The view stops here, however it is set.");
  const Radians max = read(names.max, limits.max, "The view stops here, however it is set.");
  params.require(min <= max, names.min,
                 fmt::format("must not be above {}, which is {:g}", names.max, to_degrees(max)));
  configure(rest, Range{min, max}, params.sets(names.angle));
}

void ViewAngle::configure(Radians rest, std::optional<Range> limits, bool set_outright) {
  limits_ = limits;
  given_ = given_ || set_outright;
  set_outright = !std::exchange(configured_, true) || set_outright;
  rest_ = placed(rest);
  const Radians goal = set_outright ? rest_ : placed(goal_.value());
  if (set_outright || goal != goal_.value() || angle_.value() != limited(angle_.value())) {
    goal_.reset(goal);
    angle_.reset(goal);
  }
}

void ViewAngle::inherit(Radians angle) {
  if (!given_) {
    goal_.reset(placed(angle));
    angle_.reset(goal_.value());
  }
}

// An absolute angle is taken as the turn nearest the limits: -170 is 190 within 150 to 210.
Radians ViewAngle::placed(Radians angle) const {
  if (limits_ && (angle < limits_->min || angle > limits_->max)) {
    return limited(nearest_turn(angle, (limits_->min + limits_->max) / 2));
  }
  return angle;
}

Radians ViewAngle::limited(Radians angle) const {
  return limits_ ? std::max(limits_->min, std::min(angle, limits_->max)) : angle;
}

Radians ViewAngle::turn(Radians by, const SmoothingStep& step) {
  if (by != 0) {
    goal_.reset(limited(goal_.value() + by));
  }
  return limited(angle_.follow(goal_.value(), step));
}

void ViewAngle::recentre(const SmoothingStep& step) {
  const Radians home = limits_ ? rest_ : nearest_turn(rest_, goal_.value());
  goal_.settle_at(home, step);
}

}  // namespace camrig
