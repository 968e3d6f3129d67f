#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "math/types.h"

namespace camrig {

// A line for a plot, of any length, in bounded memory. Of each stretch of points it keeps those
// furthest left, right, down and up, so no peak is lost.
class Trace {
 public:
  using Stroke = std::vector<Vec2>;

  void add(const Vec2& point);
  // The next point is not joined to the last.
  void lift() { ++stroke_; }

  [[nodiscard]] std::vector<Stroke> strokes() const;

 private:
  // About a stretch for each pixel across a plot. It must be even.
  static constexpr std::size_t kMostStretches = 1000;

  struct Point {
    Vec2 place{};
    std::uint64_t index = 0;
    std::uint64_t stroke = 0;
  };
  using Extremes = std::array<Point, 4>;

  static Extremes merged(const Extremes& early, const Extremes& late);
  void halve();

  std::vector<Extremes> stretches_;
  std::uint64_t stretch_length_ = 1;
  std::uint64_t count_ = 0;
  std::uint64_t stroke_ = 0;
};

}  // namespace camrig
