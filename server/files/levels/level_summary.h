#pragma once

#include <optional>
#include <string>

#include "files/tables/track_table.h"
#include "world/mesh.h"

// What shows a level's wrong scale or frame. The mesh must be sound, and have a triangle.
namespace camrig {

// Such as "2 triangles; x -9 to 9, y 0 to 3, z -9 to 9 m, with y up".
std::string level_summary(const Mesh& mesh);

// A warning, if most of the samples lie outside the level's bounds.
std::optional<std::string> level_misfit(const Mesh& mesh, const TrackTable& tracks);

}  // namespace camrig
