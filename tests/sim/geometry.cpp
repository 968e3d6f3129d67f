#include "sim/geometry.h"

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>

namespace camrig::test {
namespace {

Metres distance_to_segment(const Vec3& point, const Vec3& a, const Vec3& b) {
  const double squared = glm::dot(b - a, b - a);
  const double share = squared > 0 ? std::clamp(glm::dot(point - a, b - a) / squared, 0.0, 1.0) : 0;
  return glm::distance(point, a + ((b - a) * share));
}

// Solves from + t way = a + u (b - a) + v (c - a) by Cramer's rule, and gives t if that is inside.
std::optional<double> pierce(const std::array<Vec3, 3>& corners, const Vec3& from,
                             const Vec3& way) {
  constexpr double kSeam = 1e-9;
  const auto& [a, b, c] = corners;
  const Vec3 normal = glm::cross(b - a, c - a);
  const double determinant = glm::dot(way, normal);
  if (std::abs(determinant) <= 1e-12 * glm::length(way) * glm::length(normal)) {
    return std::nullopt;
  }
  const double u = glm::dot(way, glm::cross(from - a, c - a)) / determinant;
  const double v = glm::dot(way, glm::cross(b - a, from - a)) / determinant;
  if (u < -kSeam || v < -kSeam || u + v > 1 + kSeam) {
    return std::nullopt;
  }
  return glm::dot(a - from, normal) / determinant;
}

Metres distance_to_triangle(const std::array<Vec3, 3>& corners, const Vec3& point) {
  const auto& [a, b, c] = corners;
  const Vec3 normal = glm::cross(b - a, c - a);
  if (const std::optional<double> along = pierce(corners, point, normal)) {
    return std::abs(*along) * glm::length(normal);
  }
  return std::min({distance_to_segment(point, a, b), distance_to_segment(point, b, c),
                   distance_to_segment(point, c, a)});
}

}  // namespace

Geometry::Geometry(const Mesh& mesh) {
  for (const auto& [first, second, third] : mesh.triangles) {
    const Vec3& a = mesh.vertices[first];
    const Vec3& b = mesh.vertices[second];
    const Vec3& c = mesh.vertices[third];
    faces_.push_back({{a, b, c}, glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))});
  }
}

Geometry Geometry::around(const std::vector<Vec3>& points, Metres margin) const {
  Vec3 low = points.front();
  Vec3 high = low;
  for (const Vec3& point : points) {
    low = glm::min(low, point - margin);
    high = glm::max(high, point + margin);
  }
  Geometry part;
  for (const Face& face : faces_) {
    if (!face.is_outside(low, high)) {
      part.faces_.push_back(face);
    }
  }
  return part;
}

Metres Geometry::distance(const Vec3& point, Metres most) const {
  const Vec3 low = point - most;
  const Vec3 high = point + most;
  for (const Face& face : faces_) {
    if (!face.is_outside(low, high)) {
      most = std::min(most, distance_to_triangle(face.corners, point));
    }
  }
  return most;
}

std::optional<double> Geometry::crossing(const Vec3& from, const Vec3& to) const {
  const Vec3 low = glm::min(from, to);
  const Vec3 high = glm::max(from, to);
  std::optional<double> first;
  for (const Face& face : faces_) {
    if (face.is_outside(low, high)) {
      continue;
    }
    const std::optional<double> share = pierce(face.corners, from, to - from);
    if (share && *share >= 0 && *share <= first.value_or(1)) {
      first = share;
    }
  }
  return first;
}

Metres Geometry::clearance(const Pose& pose, Metres near, double aspect, Metres most) const {
  const double up = std::tan(to_radians(pose.fov_degrees) / 2);
  const Vec3 diagonal = Vec3{up * aspect, up, -1} * near;
  const Metres reach = most + glm::length(diagonal);
  if (distance(pose.position, reach) >= reach) {
    return most;
  }
  Metres least = distance(pose.position, most);
  for (const Vec3& signs : {Vec3{1, 1, 1}, Vec3{-1, 1, 1}, Vec3{1, -1, 1}, Vec3{-1, -1, 1}}) {
    const Vec3 corner = pose.position + (pose.orientation * (diagonal * signs));
    least = crossing(pose.position, corner) ? 0 : distance(corner, least);
  }
  return least;
}

}  // namespace camrig::test
