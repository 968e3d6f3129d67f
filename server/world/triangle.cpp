#include "world/triangle.h"

#include <cmath>
#include <limits>

#include <glm/common.hpp>

namespace camrig {
namespace {

Vec3 closest_on_edge(const Vec3& start, const Vec3& end, const Vec3& point) {
  const Vec3 edge = end - start;
  const double along = glm::dot(point - start, edge);
  if (along <= 0) {
    return start;
  }
  const double squared = glm::dot(edge, edge);
  return along >= squared ? end : start + (edge * (along / squared));
}

}  // namespace

Triangle::Triangle(const Corners& corners) : corners_(corners) {
  // Thinner than this for its length, a triangle's normal is mostly rounding.
  constexpr double kSliver = 1e-9;
  const Vec3 first = corners[1] - corners[0];
  const Vec3 second = corners[2] - corners[0];
  const Vec3 across = glm::cross(first, second);
  const double twice_area = glm::length(across);
  has_area_ = twice_area > kSliver * std::max(glm::dot(first, first), glm::dot(second, second));
  if (has_area_) {
    normal_ = across / twice_area;
  }
}

Contact Triangle::contact_at(const Vec3& point) const {
  constexpr double kNone = std::numeric_limits<double>::infinity();
  double least = kNone;
  Vec3 closest{};
  const Vec3* start = &corners_.back();
  for (const Vec3& end : corners_) {
    if (!has_area_ || glm::dot(glm::cross(end - *start, point - *start), normal_) < 0) {
      const Vec3 candidate = closest_on_edge(*start, end, point);
      const double squared = glm::dot(point - candidate, point - candidate);
      if (squared < least) {
        least = squared;
        closest = candidate;
      }
    }
    start = &end;
  }
  if (least == kNone) {
    const Metres height = glm::dot(point - corners_[0], normal_);
    return {point - (normal_ * height), height < 0 ? -normal_ : normal_, std::abs(height)};
  }
  const Metres distance = std::sqrt(least);
  return {closest, distance > 0 ? (point - closest) / distance : normal_, distance};
}

std::optional<Hit> Triangle::sweep(const Vec3& way, Metres radius, double most) const {
  const Metres start = -glm::dot(corners_[0], normal_);
  const Metres end = start + glm::dot(way, normal_);
  if (has_area_ && (std::min(start, end) > radius || std::max(start, end) < -radius)) {
    return std::nullopt;
  }
  return sweep_convex([&](const Vec3& point) { return contact_at(point); }, way, radius, most);
}

Vec3 Triangle::normal_against(const Vec3& way) const {
  if (!has_area_) {
    return -glm::normalize(way);
  }
  return glm::dot(normal_, way) > 0 ? -normal_ : normal_;
}

Ray::Ray(const Vec3& way) : way_(way) {
  const Vec3 size = glm::abs(way);
  along_ = size.x >= size.y ? 0 : 1;
  along_ = size[along_] >= size.z ? along_ : 2;
  across_ = (along_ + 1) % 3;
  over_ = (along_ + 2) % 3;
  shear_ = Vec2{way[across_], way[over_]} / way[along_];
}

std::optional<double> Ray::crossing(const Corners& corners) const {
  const auto flatten = [&](const Vec3& corner) {
    return Vec2{corner[across_], corner[over_]} - (shear_ * corner[along_]);
  };
  const auto turn = [](const Vec2& from, const Vec2& to) {
    return (from.x * to.y) - (from.y * to.x);
  };
  const auto& [a, b, c] = corners;
  const Vec2 flat_a = flatten(a);
  const Vec2 flat_b = flatten(b);
  const Vec2 flat_c = flatten(c);
  const double u = turn(flat_b, flat_c);
  const double v = turn(flat_c, flat_a);
  const double w = turn(flat_a, flat_b);
  if ((std::min({u, v, w}) < 0 && std::max({u, v, w}) > 0) || u + v + w == 0) {
    return std::nullopt;
  }
  const double fraction =
      ((u * a[along_]) + (v * b[along_]) + (w * c[along_])) / ((u + v + w) * way_[along_]);

  // For a triangle seen edge on, the weights are rounding, and can place it anywhere.
  constexpr Metres kSlack = 1e-6;
  const Vec3 point = way_ * fraction;
  const Vec3 outside =
      glm::max(glm::min(a, glm::min(b, c)) - point, point - glm::max(a, glm::max(b, c)));
  return std::max({outside.x, outside.y, outside.z}) <= kSlack ? std::optional(fraction)
                                                               : std::nullopt;
}

}  // namespace camrig
