#pragma once

#include <string_view>

#include "base/result.h"
#include "world/mesh.h"

namespace camrig {

// The faces of a Wavefront OBJ file. An error reads "source:line: cause".
//
// Only `v` and `f` matter. They are read here because tinyobjloader takes a malformed number for 0,
// in silence.
Result<Mesh> parse_obj(std::string_view text, std::string_view source_name);

}  // namespace camrig
