#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/result.h"
#include "math/types.h"

namespace camrig {

// Triangles in the program's own frame. They have two sides, and need not enclose anything.
struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

// The fixed geometry of a room, indexed for queries. It never changes, so threads can share it.
class Level {
 public:
  // Checks the mesh and indexes it. That is slow for a large one: keep it off the tick's thread.
  static Result<std::shared_ptr<const Level>> build(Mesh mesh);

  // As it was given, so that building it again gives the same level.
  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  // A digest of the mesh. Never 0.
  [[nodiscard]] std::uint64_t id() const { return id_; }

 private:
  Mesh mesh_;
  std::uint64_t id_ = 0;
};

}  // namespace camrig
