#pragma once

#include <filesystem>
#include <string>

#include "base/result.h"
#include "world/mesh.h"

namespace camrig {

// The triangles of the default scene of a .gltf or .glb file that lies in `folder`, where its nodes
// put them. An error does not name the file.
Result<Mesh> parse_gltf(std::string bytes, const std::filesystem::path& folder);

}  // namespace camrig
