#include "movers/mover.h"

namespace camrig {

double read_walking_speed(ParamReader& params) {
  return params.number({
      .name = "speed",
      .unit = Unit::Speed,
      .fallback = 4,
      .range = {0, kFar},
      .usual = {0, 20},
      .help = "How fast it goes.",
  });
}

Smoothing read_turn_smoothing(ParamReader& params) {
  return {.lag = params.number({
              .name = "turn_smoothing",
              .unit = Unit::Time,
              .fallback = 0.15,
              .range = {0, 60},
              .usual = {0, 1},
              .help = "How gently it turns to face its way.",
          })};
}

}  // namespace camrig
