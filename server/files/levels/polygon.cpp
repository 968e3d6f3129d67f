#include "files/levels/polygon.h"

#include <algorithm>
#include <vector>

#include <glm/common.hpp>

#include "base/limits.h"

namespace camrig {
namespace {

struct FlatCorner {
  std::uint32_t vertex = 0;
  Vec2 at{};
};

using Outline = std::vector<FlatCorner>;

// Seen along the axis nearest to its normal, from the side on which it runs anticlockwise.
Outline flatten_polygon(std::span<const std::uint32_t> corners, const std::vector<Vec3>& vertices) {
  const Vec3& origin = vertices[corners[0]];
  Vec3 normal{};
  for (std::size_t at = 2; at < corners.size(); ++at) {
    normal += glm::cross(vertices[corners[at - 1]] - origin, vertices[corners[at]] - origin);
  }
  const Vec3 size = glm::abs(normal);
  int axis = size.x >= size.y ? 0 : 1;
  axis = size[axis] >= size.z ? axis : 2;
  const double side = normal[axis] < 0 ? -1 : 1;
  Outline outline;
  outline.reserve(corners.size());
  for (const std::uint32_t corner : corners) {
    const Vec3 point = vertices[corner] - origin;
    outline.push_back({corner, {point[(axis + 1) % 3], side * point[(axis + 2) % 3]}});
  }
  // A repeated corner would hide the turn that is made there.
  outline.erase(std::ranges::unique(outline, {}, &FlatCorner::at).begin(), outline.end());
  if (outline.back().at == outline.front().at) {
    outline.pop_back();
  }
  return outline;
}

// Positive for a turn to the left at `b`.
double turn_through(const Vec2& a, const Vec2& b, const Vec2& c) {
  return ((b.x - a.x) * (c.y - a.y)) - ((b.y - a.y) * (c.x - a.x));
}

std::array<FlatCorner, 3> ear_at(const Outline& outline, std::size_t tip) {
  const std::size_t count = outline.size();
  return {outline[(tip + count - 1) % count], outline[tip], outline[(tip + 1) % count]};
}

bool is_convex(const Outline& outline) {
  for (std::size_t tip = 0; tip < outline.size(); ++tip) {
    if (const auto [a, b, c] = ear_at(outline, tip); turn_through(a.at, b.at, c.at) < 0) {
      return false;
    }
  }
  return true;
}

// Corners at the same place as the ear's own, as where a hole is joined to the rim, are no bar.
bool can_clip(const Outline& outline, const std::array<FlatCorner, 3>& ear) {
  const Vec2& a = ear[0].at;
  const Vec2& b = ear[1].at;
  const Vec2& c = ear[2].at;
  const auto is_inside = [&](const FlatCorner& other) {
    const Vec2& point = other.at;
    return turn_through(a, b, point) >= 0 && turn_through(b, c, point) >= 0 &&
           turn_through(c, a, point) >= 0 && point != a && point != b && point != c;
  };
  const double turn = turn_through(a, b, c);
  return turn == 0 || (turn > 0 && std::ranges::none_of(outline, is_inside));
}

// Leaves a triangle, or more of an outline that crosses itself and so has no ear.
void clip_ears(Outline& outline, Mesh& mesh) {
  std::size_t tip = 0;
  for (std::size_t misses = 0; outline.size() > 3 && misses < outline.size();) {
    if (const auto ear = ear_at(outline, tip); can_clip(outline, ear)) {
      mesh.triangles.push_back({ear[0].vertex, ear[1].vertex, ear[2].vertex});
      outline.erase(outline.begin() + static_cast<std::ptrdiff_t>(tip));
      // Only its neighbours can have become ears.
      tip = (tip + outline.size() - 1) % outline.size();
      misses = 0;
    } else {
      tip = (tip + 1) % outline.size();
      ++misses;
    }
  }
}

}  // namespace

Result<> add_polygon(std::span<const std::uint32_t> corners, Mesh& mesh) {
  if (corners.size() == 3) {
    mesh.triangles.push_back({corners[0], corners[1], corners[2]});
  }
  if (corners.size() <= 3) {
    return {};
  }
  Outline outline = flatten_polygon(corners, mesh.vertices);
  if (!is_convex(outline)) {
    if (outline.size() > limits::kConcaveCorners) {
      return fail(ErrorCode::ResourceExhausted,
                  "a concave face has {} corners, and the limit is {}; export it as triangles",
                  outline.size(), limits::kConcaveCorners);
    }
    clip_ears(outline, mesh);
  }
  for (std::size_t at = 2; at < outline.size(); ++at) {
    mesh.triangles.push_back({outline[0].vertex, outline[at - 1].vertex, outline[at].vertex});
  }
  return {};
}

}  // namespace camrig
