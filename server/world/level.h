#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/result.h"
#include "world/contact.h"
#include "world/mesh.h"

namespace camrig {

class TriangleTree;

// Refuses counts past the limits of a level.
Result<> check_mesh_size(std::size_t vertices, std::size_t triangles);

// Refuses those too, and a vertex that is out of the world or a triangle that names none.
Result<> check_mesh(const Mesh& mesh);

// The refusal of a level for which an allocation has failed.
[[nodiscard]] Failure no_memory_for_level(std::size_t triangles);

// The fixed geometry of a room, indexed for queries. It never changes, so threads can share it.
class Level {
 public:
  // Checks the mesh and indexes it. That is slow for a large one: keep it off the tick's thread.
  static Result<std::shared_ptr<const Level>> build(Mesh mesh);

  // As it was given, so that building it again gives the same level.
  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  // A digest of the triangles, however their vertices are shared or numbered. Never 0.
  [[nodiscard]] std::uint64_t id() const { return id_; }

  // As those of `Solids`. Of triangles that tie, the first in the mesh answers.
  [[nodiscard]] std::optional<Contact> nearest(const Vec3& point, Metres within) const;
  [[nodiscard]] std::optional<Hit> sweep(const Vec3& from, const Vec3& to, Metres radius) const;
  [[nodiscard]] bool blocked(const Vec3& from, const Vec3& to) const;

 private:
  Level() = default;

  Mesh mesh_;
  std::uint64_t id_ = 0;
  std::shared_ptr<const TriangleTree> tree_;
};

}  // namespace camrig
