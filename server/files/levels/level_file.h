#pragma once

#include <memory>
#include <string>

#include "base/result.h"
#include "math/frame.h"
#include "world/level.h"

namespace camrig {

struct LevelOptions {
  double scale = 1;  // Multiplies the file's numbers, before `frame` gives them their unit.
  Frame frame;
};

// The triangles of an .obj, .gltf or .glb file, in the program's own frame. They are fit for
// `Level::build`. An error names the file and the cause.
Result<Mesh> load_mesh(const std::string& path, const LevelOptions& options = {});

// The same, indexed.
Result<std::shared_ptr<const Level>> load_level(const std::string& path,
                                                const LevelOptions& options = {});

}  // namespace camrig
