#include "math/route.h"

#include <algorithm>
#include <cmath>

namespace camrig {
namespace {

constexpr std::size_t kMarksPerSpan = 16;
constexpr Metres kSamePoint = 1e-6;

std::vector<Vec3> without_repeats(std::span<const Vec3> points, bool closed) {
  std::vector<Vec3> distinct;
  for (const Vec3& point : points) {
    if (distinct.empty() || glm::distance(point, distinct.back()) > kSamePoint) {
      distinct.push_back(point);
    }
  }
  while (closed && distinct.size() > 1 &&
         glm::distance(distinct.front(), distinct.back()) <= kSamePoint) {
    distinct.pop_back();
  }
  return distinct;
}

}  // namespace

Vec3 Route::Span::at(double u) const {
  return start + (u * (linear + (u * (square + (u * cubic)))));
}

Vec3 Route::Span::velocity(double u) const {
  return linear + (u * ((2.0 * square) + (3 * u * cubic)));
}

double Route::Span::speed(double u) const {
  return glm::length(velocity(u));
}

// Three-point Gauss-Legendre quadrature.
Metres Route::Span::length(double from, double to) const {
  const double middle = (from + to) / 2;
  const double side = std::sqrt(0.6) * (to - from) / 2;
  const double outer = speed(middle - side) + speed(middle + side);
  return (to - from) * ((5 * outer) + (8 * speed(middle))) / 18;
}

Route::Span Route::curve(const Vec3& before, const Vec3& from, const Vec3& to, const Vec3& after) {
  // Centripetal: the knots are spaced by the square root of the distance between points.
  const double first = std::sqrt(glm::distance(before, from));
  const double middle = std::sqrt(glm::distance(from, to));
  const double last = std::sqrt(glm::distance(to, after));
  const Vec3 chord = to - from;
  const Vec3 leave =
      chord + (middle * (((from - before) / first) - ((to - before) / (first + middle))));
  const Vec3 arrive =
      chord + (middle * (((after - to) / last) - ((after - from) / (middle + last))));
  return {from, leave, (3.0 * chord) - (2.0 * leave) - arrive, leave + arrive - (2.0 * chord)};
}

Route::Route(std::span<const Vec3> points, Shape shape) : start_(points.front()), marks_{0} {
  std::vector<Vec3> knots = without_repeats(points, shape.closed);
  const std::size_t count = knots.size();
  if (count < 2) {
    return;
  }
  // Give every span a neighbour on each side: the far end of a loop, or else a mirror image.
  if (shape.closed) {
    knots.insert(knots.end(), {knots[0], knots[1]});
    knots.insert(knots.begin(), Vec3(knots[count - 1]));
  } else {
    knots.push_back((2.0 * knots[count - 1]) - knots[count - 2]);
    knots.insert(knots.begin(), (2.0 * knots[0]) - knots[1]);
  }
  for (std::size_t i = 1; i + 2 < knots.size(); ++i) {
    spans_.push_back(shape.curved ? curve(knots[i - 1], knots[i], knots[i + 1], knots[i + 2])
                                  : Span{knots[i], knots[i + 1] - knots[i], Vec3(0), Vec3(0)});
    for (std::size_t mark = 0; mark < kMarksPerSpan; ++mark) {
      const double u = static_cast<double>(mark) / kMarksPerSpan;
      marks_.push_back(marks_.back() + spans_.back().length(u, u + (1.0 / kMarksPerSpan)));
    }
  }
}

Vec3 Route::at(Metres distance) const {
  if (spans_.empty()) {
    return start_;
  }
  const auto [span, u] = locate(distance);
  return span->at(u);
}

Route::Place Route::place(Metres distance) const {
  if (spans_.empty()) {
    return {start_};
  }
  const auto [span, u] = locate(distance);
  const double speed = span->speed(u);
  return {span->at(u), speed > 0 ? span->velocity(u) / speed : Vec3(0)};
}

std::pair<const Route::Span*, double> Route::locate(Metres distance) const {
  if (distance <= 0) {
    return {&spans_.front(), 0};
  }
  if (distance >= length()) {
    return {&spans_.back(), 1};
  }
  const auto mark =
      static_cast<std::size_t>(std::ranges::upper_bound(marks_, distance) - marks_.begin()) - 1;
  const Span& span = spans_[mark / kMarksPerSpan];
  const double from = static_cast<double>(mark % kMarksPerSpan) / kMarksPerSpan;
  const double to = from + (1.0 / kMarksPerSpan);
  const Metres beyond = distance - marks_[mark];

  // Guess in proportion, then refine by Newton's method.
  double u = from + ((to - from) * beyond / (marks_[mark + 1] - marks_[mark]));
  for (int round = 0; round < 3; ++round) {
    const double speed = std::max(span.speed(u), kSamePoint);
    u = std::clamp(u - ((span.length(from, u) - beyond) / speed), from, to);
  }
  return {&span, u};
}

}  // namespace camrig
