#pragma once

#include <cstdint>

#include "base/result.h"
#include "math/frame.h"
#include "world/mesh.h"
#include "world/obstacle.h"

namespace camrig::v1 {
class LevelPart;
class Mesh;
class Obstacle;
}  // namespace camrig::v1

// Meshes and obstacles to and from Protobuf.
namespace camrig {

// The result has passed `check_mesh`. It may have no triangles.
Result<Mesh> read_mesh(const v1::Mesh& mesh, Frame frame);

// A mesh travels in parts that each hold their own vertices, and fit a message in either encoding.
std::uint32_t part_count(const Mesh& mesh);
void write_mesh_part(const Mesh& mesh, std::uint32_t part, Frame frame, v1::Mesh& out);

// Any part will do if there is no level, and so no parts.
Result<> check_level_part(std::uint32_t part, std::uint32_t parts);

class Level;
// `level` may be null, and then has an empty part 0.
Result<> write_level_part(const Level* level, std::uint32_t part, Frame frame, v1::LevelPart& out);

Result<Obstacle> read_obstacle(const v1::Obstacle& obstacle, Frame frame);
void write_obstacle(const Obstacle& obstacle, Frame frame, v1::Obstacle& out);

}  // namespace camrig
