#include "world/level.h"

#include <limits>
#include <new>
#include <tuple>

#include "base/limits.h"
#include "math/bounds.h"
#include "math/state_hash.h"
#include "world/triangle.h"
#include "world/triangle_tree.h"

namespace camrig {
namespace {

constexpr std::uint32_t kNoTriangle = std::numeric_limits<std::uint32_t>::max();

// A sphere smaller than this is swept as a point.
constexpr Metres kPointRadius = 1e-7;

std::uint64_t digest_of(const Mesh& mesh) {
  // `StateHash` only rotates and adds, so on its own it cannot tell words 64 places apart.
  std::uint64_t digest = 0;
  const auto chain = [&](const auto&... values) {
    StateHash hash;
    hash.add(digest, values...);
    digest = hash.value();
  };
  for (const auto& [a, b, c] : mesh.triangles) {
    chain(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]);
  }
  return std::max<std::uint64_t>(digest, 1);
}

Corners corners_from(const Vec3& origin, const Mesh& mesh, std::uint32_t number) {
  const auto& [a, b, c] = mesh.triangles[number];
  return {mesh.vertices[a] - origin, mesh.vertices[b] - origin, mesh.vertices[c] - origin};
}

}  // namespace

Result<> check_mesh_size(std::size_t vertices, std::size_t triangles) {
  if (triangles > limits::kLevelTriangles) {
    return over_limit("triangles", "a level may have at most {} triangles",
                      limits::kLevelTriangles);
  }
  if (vertices > limits::kLevelVertices) {
    return over_limit("vertices", "a level may have at most {} vertices", limits::kLevelVertices);
  }
  return {};
}

Result<> check_mesh(const Mesh& mesh) {
  CAMRIG_TRY(check_mesh_size(mesh.vertices.size(), mesh.triangles.size()));
  for (std::size_t number = 0; number < mesh.vertices.size(); ++number) {
    if (const Vec3& vertex = mesh.vertices[number]; !within(vertex, limits::kCoordinateMetres)) {
      return invalid_field(
          "vertices",
          "must be finite, and within {:g} m of the origin; vertex {} is ({:g}, {:g}, {:g})",
          limits::kCoordinateMetres, number, vertex.x, vertex.y, vertex.z);
    }
  }
  for (std::size_t number = 0; number < mesh.triangles.size(); ++number) {
    if (const std::uint32_t last = std::ranges::max(mesh.triangles[number]);
        last >= mesh.vertices.size()) {
      return invalid_field("triangles",
                           "must count the {} vertices from 0; triangle {} names vertex {}",
                           mesh.vertices.size(), number, last);
    }
  }
  return {};
}

Failure no_memory_for_level(std::size_t triangles) {
  return over_limit("memory", "there is not enough memory for a level of {} triangles", triangles);
}

Result<std::shared_ptr<const Level>> Level::build(Mesh mesh) {
  CAMRIG_TRY(check_mesh(mesh));
  if (mesh.triangles.empty()) {
    return invalid_field("triangles", "are missing: a level needs at least one");
  }
  for (Vec3& vertex : mesh.vertices) {
    vertex += 0.0;  // A change of frame makes -0 of 0, which must not make it another level.
  }
  Level level;
  level.id_ = digest_of(mesh);
  try {
    level.tree_ = std::make_shared<const TriangleTree>(mesh);
  } catch (const std::bad_alloc&) {
    return no_memory_for_level(mesh.triangles.size());
  }
  level.mesh_ = std::move(mesh);
  return std::make_shared<const Level>(std::move(level));
}

std::optional<Contact> Level::nearest(const Vec3& point, Metres within) const {
  Contact best{.distance = within};
  std::uint32_t chosen = kNoTriangle;
  tree_->around(point, within, [&](std::uint32_t number) {
    const Contact contact = Triangle(corners_from(point, mesh_, number)).contact_at(Vec3(0));
    if (std::tie(contact.distance, number) < std::tie(best.distance, chosen)) {
      best = contact;
      chosen = number;
    }
    return best.distance;
  });
  best.point += point;
  return chosen == kNoTriangle ? std::nullopt : std::optional(best);
}

std::optional<Hit> Level::sweep(const Vec3& from, const Vec3& to, Metres radius) const {
  if (from == to) {
    return std::nullopt;
  }
  const Vec3 way = to - from;
  Hit best{.fraction = 1};
  std::uint32_t chosen = kNoTriangle;
  const auto consider = [&](const std::optional<Hit>& hit, std::uint32_t number) {
    if (hit && std::tie(hit->fraction, number) < std::tie(best.fraction, chosen)) {
      best = *hit;
      chosen = number;
    }
    return best.fraction;
  };
  if (radius >= kPointRadius) {
    tree_->along(from, to, radius, [&](std::uint32_t number) {
      const Triangle triangle(corners_from(from, mesh_, number));
      return consider(triangle.sweep(way, radius, best.fraction), number);
    });
  } else {
    const Ray ray(way);
    tree_->along(from, to, 0, [&](std::uint32_t number) {
      const Corners corners = corners_from(from, mesh_, number);
      const double fraction = ray.crossing(corners).value_or(0);
      return fraction > 0 ? consider(Hit{fraction, Triangle(corners).normal_against(way)}, number)
                          : best.fraction;
    });
  }
  return chosen == kNoTriangle ? std::nullopt : std::optional(best);
}

bool Level::blocked(const Vec3& from, const Vec3& to) const {
  const Metres length = glm::distance(from, to);
  if (length <= 2 * kSightMargin) {
    return false;
  }
  const double margin = kSightMargin / length;
  const Ray ray(to - from);
  bool found = false;
  tree_->along(from, to, 0, [&](std::uint32_t number) {
    const double fraction = ray.crossing(corners_from(from, mesh_, number)).value_or(0);
    found = fraction > margin && fraction < 1 - margin;
    return found ? -1.0 : 1.0;
  });
  return found;
}

}  // namespace camrig
