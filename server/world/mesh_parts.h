#pragma once

#include <algorithm>
#include <span>

#include "world/mesh.h"

// Taking meshes apart and putting them together. None of this changes the order of triangles.
namespace camrig {

using TriangleIndices = std::array<std::uint32_t, 3>;

// These triangles, with only the vertices that they use. `vertex_at(number)` gives one.
template <typename VertexAt>
Mesh mesh_of(std::span<const TriangleIndices> triangles, const VertexAt& vertex_at) {
  std::vector<std::uint32_t> used;
  used.reserve(3 * triangles.size());
  for (const TriangleIndices& triangle : triangles) {
    used.insert(used.end(), triangle.begin(), triangle.end());
  }
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());

  Mesh mesh{.triangles = {triangles.begin(), triangles.end()}};
  mesh.vertices.reserve(used.size());
  for (const std::uint32_t number : used) {
    mesh.vertices.push_back(vertex_at(number));
  }
  for (TriangleIndices& triangle : mesh.triangles) {
    for (std::uint32_t& corner : triangle) {
      corner = static_cast<std::uint32_t>(std::ranges::lower_bound(used, corner) - used.begin());
    }
  }
  return mesh;
}

inline void append_mesh(const Mesh& part, Mesh& whole) {
  const auto first = static_cast<std::uint32_t>(whole.vertices.size());
  whole.vertices.insert(whole.vertices.end(), part.vertices.begin(), part.vertices.end());
  for (const auto& [a, b, c] : part.triangles) {
    whole.triangles.push_back({first + a, first + b, first + c});
  }
}

// Moves each vertex to `move(vertex)`. If that `mirrors` the mesh, the triangles are wound the
// other way, so that each keeps its front.
template <typename Move>
void transform_mesh(Mesh& mesh, bool mirrors, const Move& move) {
  for (Vec3& vertex : mesh.vertices) {
    vertex = move(vertex);
  }
  if (mirrors) {
    for (TriangleIndices& triangle : mesh.triangles) {
      std::swap(triangle[1], triangle[2]);
    }
  }
}

inline std::size_t bytes_of(const Mesh& mesh) {
  return (mesh.vertices.size() * sizeof(Vec3)) + (mesh.triangles.size() * sizeof(TriangleIndices));
}

}  // namespace camrig
