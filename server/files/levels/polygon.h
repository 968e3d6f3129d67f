#pragma once

#include <cstdint>
#include <span>

#include "base/result.h"
#include "world/mesh.h"

namespace camrig {

// Adds triangles that cover the polygon whose corners are these vertices of `mesh`, wound as it is.
// It may be concave, and need not be quite flat. Fewer than three corners cover nothing.
Result<> add_polygon(std::span<const std::uint32_t> corners, Mesh& mesh);

}  // namespace camrig
