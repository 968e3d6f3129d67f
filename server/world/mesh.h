#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "math/types.h"

namespace camrig {

// Triangles in the program's own frame. They have two sides, and need not enclose anything.
struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

}  // namespace camrig
