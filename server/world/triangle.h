#pragma once

#include <array>
#include <optional>

#include "world/contact.h"

namespace camrig {

// A triangle as seen from the start of a query, which keeps precision far from the world's origin.
using Corners = std::array<Vec3, 3>;

// Distances to one two-sided triangle. One with no area is its edges.
class Triangle {
 public:
  explicit Triangle(const Corners& corners);

  [[nodiscard]] Contact contact_at(const Vec3& point) const;

  // As `sweep_convex`.
  [[nodiscard]] std::optional<Hit> sweep(const Vec3& way, Metres radius, double most) const;

  // The unit normal that faces against `way`.
  [[nodiscard]] Vec3 normal_against(const Vec3& way) const;

 private:
  Corners corners_;
  Vec3 normal_ = kUp;
  bool has_area_ = false;
};

// A straight line from the origin. It cannot slip between triangles that share an edge or a corner
// (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013).
class Ray {
 public:
  // `way` must not be zero.
  explicit Ray(const Vec3& way);

  // The multiple of `way` at which the line meets the triangle.
  [[nodiscard]] std::optional<double> crossing(const Corners& corners) const;

 private:
  Vec3 way_;
  int along_ = 0;  // The axis on which it goes furthest.
  int across_ = 0;
  int over_ = 0;
  Vec2 shear_{};
};

}  // namespace camrig
