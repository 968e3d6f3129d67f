#pragma once

#include <span>

#include "math/route.h"

namespace camrig {

// A route that a camera rides. A place on it is a distance, which on a closed one runs on from lap
// to lap.
class RailLine {
 public:
  RailLine(std::span<const Vec3> points, Route::Shape shape)
      : route_(points, shape), closed_(shape.closed && length() > 0), points_(points.size()) {}

  [[nodiscard]] Metres length() const { return route_.length(); }
  [[nodiscard]] bool closed() const { return closed_; }

  // Stops at the ends of an open rail.
  [[nodiscard]] Metres bounded(Metres along) const;
  [[nodiscard]] Vec3 at(Metres along) const { return route_.at(in_lap(along)); }

  // The place nearest `point`, on the whole rail.
  [[nodiscard]] Metres nearest(const Vec3& point) const;

  // The same, for a camera that is at `from`. It slides for as long as that brings it nearer. It
  // passes a stretch that is further off only for a place that is clearly nearer and is not far
  // along the rail: so it follows round a corner, but does not hop to the other arm of a U.
  [[nodiscard]] Metres nearest_from(Metres from, const Vec3& point) const;

 private:
  struct Spot {
    Metres along = 0;
    Metres distance = 0;
  };

  [[nodiscard]] Metres in_lap(Metres along) const;
  [[nodiscard]] double slope(Metres along, const Vec3& point) const;
  [[nodiscard]] Spot best_between(Metres low, Metres high, std::size_t steps,
                                  const Vec3& point) const;
  [[nodiscard]] Metres slide(Metres from, const Vec3& point) const;
  [[nodiscard]] Metres level_between(Vec2 one, Vec2 other, const Vec3& point) const;

  Route route_;
  bool closed_;
  std::size_t points_;
};

}  // namespace camrig
