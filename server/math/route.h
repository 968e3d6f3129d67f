#pragma once

#include <span>
#include <utility>
#include <vector>

#include "math/types.h"

namespace camrig {

// A line through points, measured by distance along it. Repeated points are dropped.
class Route {
 public:
  struct Shape {
    bool curved = false;  // A centripetal Catmull-Rom spline, which never loops within a span.
    bool closed = false;  // The last point joins the first.

    bool operator==(const Shape&) const = default;
  };

  struct Place {
    Vec3 point{};
    Vec3 direction{};  // Of unit length, or zero where the route has none.
  };

  // There must be at least one point.
  Route(std::span<const Vec3> points, Shape shape);

  [[nodiscard]] Metres length() const { return marks_.back(); }

  // Distances beyond the ends give the ends.
  [[nodiscard]] Vec3 at(Metres distance) const;
  [[nodiscard]] Place place(Metres distance) const;

 private:
  // A cubic in u, from one point at 0 to the next at 1.
  struct Span {
    Vec3 start, linear, square, cubic;

    [[nodiscard]] Vec3 at(double u) const;
    [[nodiscard]] Vec3 velocity(double u) const;
    [[nodiscard]] double speed(double u) const;
    [[nodiscard]] Metres length(double from, double to) const;
  };

  // A span, and the u in it. There must be spans.
  [[nodiscard]] std::pair<const Span*, double> locate(Metres distance) const;

  static Span curve(const Vec3& before, const Vec3& from, const Vec3& to, const Vec3& after);

  Vec3 start_;
  std::vector<Span> spans_;
  std::vector<Metres> marks_;  // The distance at equal steps of u through all the spans.
};

}  // namespace camrig
