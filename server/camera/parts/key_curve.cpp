#include "camera/parts/key_curve.h"

#include <algorithm>
#include <cmath>

namespace camrig {
namespace {

struct Chord {
  Leg leg;
  double slope = 0;
};

// The curve's slope at the key between two legs.
double slope_between(const Chord& before, const Chord& after) {
  const Pacing in = before.leg.pacing;
  const Pacing out = after.leg.pacing;
  const bool stops = in == Pacing::EaseOut || in == Pacing::EaseInOut || out == Pacing::EaseIn ||
                     out == Pacing::EaseInOut;
  if (stops || before.slope * after.slope <= 0) {
    return 0;
  }
  if (in == Pacing::Linear || out == Pacing::Linear) {
    // The other leg joins the line, unless that would make it overshoot.
    const double line = in == Pacing::Linear ? before.slope : after.slope;
    const double steepest = 3 * std::min(std::abs(before.slope), std::abs(after.slope));
    return std::clamp(line, -steepest, steepest);
  }
  const double first = (2 * after.leg.length) + before.leg.length;
  const double second = after.leg.length + (2 * before.leg.length);
  return (first + second) / ((first / before.slope) + (second / after.slope));
}

}  // namespace

KeyCurve::KeyCurve(std::span<const Leg> legs, std::span<const std::optional<double>> values,
                   bool closed) {
  const auto ends_of = [&](std::size_t leg) {
    const double from = values[leg].value_or(values[leg + 1].value_or(0));
    return Vec2{from, values[leg + 1].value_or(from)};
  };
  const auto chord_of = [&](std::size_t leg) {
    const Vec2 ends = ends_of(leg);
    return Chord{legs[leg], (ends.y - ends.x) / legs[leg].length};
  };
  const std::size_t count = legs.size();
  const auto slope_at = [&](std::size_t key) {
    const bool is_end = key == 0 || key == count;
    return is_end && !closed
               ? 0
               : slope_between(chord_of((key + count - 1) % count), chord_of(key % count));
  };

  for (std::size_t leg = 0; leg < count; ++leg) {
    const Vec2 ends = ends_of(leg);
    const double rise = ends.y - ends.x;
    if (legs[leg].pacing == Pacing::Linear) {
      cubics_.push_back({ends.x, rise});
      continue;
    }
    const double leave = slope_at(leg) * legs[leg].length;
    const double arrive = slope_at(leg + 1) * legs[leg].length;
    cubics_.push_back(
        {ends.x, leave, (3 * rise) - (2 * leave) - arrive, leave + arrive - (2 * rise)});
  }
}

}  // namespace camrig
