#include "camera/parts/rail_line.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace camrig {
namespace {

constexpr Metres kOnTheSpot = 1e-11;
constexpr int kMostRounds = 48;

}  // namespace

Metres RailLine::bounded(Metres along) const {
  return closed_ ? along : std::clamp(along, 0.0, length());
}

Metres RailLine::in_lap(Metres along) const {
  return closed_ ? along - (length() * std::floor(along / length())) : along;
}

// How fast the distance to `point` grows along the rail, times that distance.
double RailLine::slope(Metres along, const Vec3& point) const {
  const Route::Place place = route_.place(in_lap(along));
  return glm::dot(place.point - point, place.direction);
}

RailLine::Spot RailLine::best_between(Metres low, Metres high, std::size_t steps,
                                      const Vec3& point) const {
  // Rounding must not choose between two that are equally near.
  constexpr Metres kTie = 1e-6;
  Spot best{low, std::numeric_limits<double>::infinity()};
  for (std::size_t step = 0; step <= steps; ++step) {
    const Metres along =
        std::lerp(low, high, static_cast<double>(step) / static_cast<double>(steps));
    const Metres distance = glm::distance(at(along), point);
    best = distance < best.distance - kTie ? Spot{along, distance} : best;
  }
  return best;
}

Metres RailLine::nearest(const Vec3& point) const {
  constexpr std::size_t kFewestSteps = 256;
  return slide(best_between(0, length(), std::max(kFewestSteps, 4 * points_), point).along, point);
}

Metres RailLine::nearest_from(Metres from, const Vec3& point) const {
  constexpr double kClearlyNearer = 0.8;
  constexpr std::size_t kSteps = 12;
  const Metres along = slide(bounded(from), point);
  const Metres distance = glm::distance(at(along), point);
  const Metres reach = std::min(2 * distance, closed_ ? length() / 2 : length());
  const Spot other = best_between(bounded(along - reach), bounded(along + reach), kSteps, point);
  return other.distance < kClearlyNearer * distance ? slide(other.along, point) : along;
}

// Goes downhill in growing strides until the slope turns. On a straight, the first is enough.
Metres RailLine::slide(Metres from, const Vec3& point) const {
  Vec2 last{from, slope(from, point)};
  Metres stride = -1.25 * last.y;
  for (int round = 0; round < kMostRounds && std::abs(last.y) > kOnTheSpot; ++round) {
    const Metres longest = length() / static_cast<double>(2 * points_);
    const Metres along = bounded(last.x + std::clamp(stride, -longest, longest));
    if (along == last.x) {
      break;
    }
    const Vec2 next{along, slope(along, point)};
    if (next.y * last.y < 0) {
      return level_between(last, next, point);
    }
    last = next;
    stride *= 2;
  }
  return last.x;
}

// Where the slope is zero, between two places (x) whose slopes (y) differ in sign. This is the
// Illinois method, which also closes in on a corner, where the slope leaps.
Metres RailLine::level_between(Vec2 one, Vec2 other, const Vec3& point) const {
  for (int round = 0; round < kMostRounds; ++round) {
    if (std::abs(other.y) <= kOnTheSpot || std::abs(other.x - one.x) <= kOnTheSpot) {
      break;
    }
    const Metres along = std::lerp(one.x, other.x, one.y / (one.y - other.y));
    const Vec2 next{along, slope(along, point)};
    one = next.y * other.y < 0 ? other : Vec2{one.x, one.y / 2};
    other = next;
  }
  return other.x;
}

}  // namespace camrig
