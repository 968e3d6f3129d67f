#pragma once

#include <vector>

#include "sim/geometry.h"
#include "sim/levels.h"

namespace camrig::test {

// A person's way through a level: the feet, and the way that they face.
class Walk {
 public:
  static constexpr Seconds kInterval = 1.0 / 60;

  struct Footing {
    Vec3 feet{};
    Radians heading = 0;
  };

  explicit Walk(std::vector<Footing> footings) : footings_(std::move(footings)) {}

  // Before the start and after the end, the person stands.
  [[nodiscard]] Footing at(Seconds time) const;

 private:
  std::vector<Footing> footings_;
};

// The places that a person can reach on foot, as a grid. It may have several storeys.
class Floors {
 public:
  // Each start is on a floor.
  Floors(const Geometry& geometry, const std::vector<Vec3>& starts);

  // From a random place to others, each by the shortest way, so it hugs corners and door frames. At
  // each it pauses, and often turns right round.
  [[nodiscard]] Walk walk(Dice& dice, Seconds length) const;

  [[nodiscard]] double square_metres() const;

 private:
  struct Place {
    Vec3 feet{};
    std::vector<std::size_t> neighbours;
  };

  // To a random place a few seconds away, both ends included.
  [[nodiscard]] std::vector<std::size_t> errand(std::size_t from, Dice& dice) const;

  std::vector<Place> places_;
};

}  // namespace camrig::test
