#include "camera/stages/aim_settings.h"

namespace camrig {
namespace {

Value value_or_none(const std::optional<double>& number) {
  return number ? Value(*number) : Value("none");
}

}  // namespace

AimSettings read_aim(ParamReader& params, const FramingDefaults& defaults) {
  const auto place = [&](std::string_view name, std::string_view help) {
    return params.number(
        {.name = name, .fallback = 0, .range = {-0.5, 0.5}, .usual = {-0.3, 0.3}, .help = help});
  };
  const auto dead = [&](std::string_view name, std::string_view help) {
    return params.number({.name = name,
                          .fallback = defaults.dead_zone,
                          .range = {0, 1},
                          .usual = {0, 0.4},
                          .help = help});
  };
  const auto limit = [&](std::string_view name, std::string_view help) {
    return params
        .optional_number({.name = name,
                          .fallback = value_or_none(defaults.limit_zone),
                          .range = {0, 2},
                          .usual = {0.4, 1},
                          .help = help,
                          .choices = {"none"}})
        .value_or(kUnlimited);
  };

  AimSettings aim;
  aim.place.x = place("aim.x",
                      "Where the subject sits, in picture widths to the right of the middle: -0.5 "
                      "is the left edge and 0.5 the right.");
  aim.place.y = place("aim.y",
                      "Where the subject sits, in picture heights above the middle: -0.5 is the "
                      "bottom edge and 0.5 the top.");
  aim.lead = params.number({
      .name = "aim.lead",
      .unit = Unit::Time,
      .fallback = defaults.lead,
      .range = {0, 10},
      .usual = {0, 1},
      .help = "Lead room: aims this far ahead along the subject's velocity, by at most 0.2 of the "
              "picture. It also tightens aim.smoothing for a fast subject.",
  });
  aim.dead_zone.x = dead("aim.dead_width",
                         "The full width of the dead zone, in picture widths, centred on aim.x. In "
                         "it the subject moves without the camera turning.");
  aim.dead_zone.y = dead("aim.dead_height",
                         "The full height of the dead zone, in picture heights, centred on aim.y.");
  aim.dead_zone /= 2;
  aim.lag = params.number({
      .name = "aim.smoothing",
      .unit = Unit::Time,
      .fallback = defaults.aim_smoothing,
      .range = {0, 60},
      .usual = {0, 1.5},
      .help = "As smoothing, for the turn that brings the subject back to the dead zone.",
  });
  aim.max_rate = params
                     .optional_number({
                         .name = "aim.max_rate",
                         .unit = Unit::AngleRate,
                         .fallback = value_or_none(defaults.max_turn_rate),
                         .range = {0.01, 1000},
                         .usual = {30, 360},
                         .help = "The fastest that the aim turns. With a limit zone, lead room and "
                                 "keeping the subject inside may add to it.",
                         .choices = {"none"},
                     })
                     .value_or(kUnlimited);
  aim.limit.x = limit("aim.limit_width",
                      "The full width of the limit zone, in picture widths, centred on aim.x and "
                      "cut off at the picture's edges. The subject never leaves it.");
  aim.limit.y = limit("aim.limit_height",
                      "The full height of the limit zone, in picture heights, centred on aim.y. "
                      "With only one of the two, the other is the whole picture.");
  aim.limit /= 2;
  return aim;
}

}  // namespace camrig
