#include "wire/scenery.h"

#include "base/limits.h"
#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "wire/numbers.h"
#include "world/level.h"
#include "world/mesh_parts.h"

namespace camrig {
namespace {

static_assert(static_cast<int>(Obstacle::Shape::Box) == v1::Obstacle::BOX &&
              static_cast<int>(Obstacle::Shape::Sphere) == v1::Obstacle::SPHERE &&
              static_cast<int>(Obstacle::Shape::Capsule) == v1::Obstacle::CAPSULE);

Result<> check_count(std::string_view field, const Numbers& numbers, int count,
                     const std::string& name) {
  if (!numbers.empty() && numbers.size() != count) {
    return invalid_field(field, "of obstacle {} must be {} numbers, not {}", quote(name), count,
                         numbers.size());
  }
  return {};
}

Vec3 vector_or_zero(const Numbers& numbers) {
  return numbers.empty() ? Vec3(0) : Vec3{numbers[0], numbers[1], numbers[2]};
}

}  // namespace

Result<Mesh> read_mesh(const v1::Mesh& mesh, Frame frame) {
  const Numbers& numbers = mesh.vertices();
  const auto& corners = mesh.triangles();
  for (const auto& [field, count] :
       {std::pair{"vertices", numbers.size()}, std::pair{"triangles", corners.size()}}) {
    if (count % 3 != 0) {
      return invalid_field(field, "must be 3 numbers each, but there are {} in all", count);
    }
  }
  Mesh read;
  read.vertices.reserve(numbers.size() / 3);
  for (int at = 0; at < numbers.size(); at += 3) {
    read.vertices.emplace_back(numbers[at], numbers[at + 1], numbers[at + 2]);
  }
  read.triangles.reserve(corners.size() / 3);
  for (int at = 0; at < corners.size(); at += 3) {
    read.triangles.push_back({corners[at], corners[at + 1], corners[at + 2]});
  }
  transform_mesh(read, frame.handedness() < 0,
                 [&](const Vec3& vertex) { return frame.point_in(vertex); });
  CAMRIG_TRY(check_mesh(read));
  return read;
}

std::uint32_t part_count(const Mesh& mesh) {
  return static_cast<std::uint32_t>((mesh.triangles.size() + limits::kLevelPartTriangles - 1) /
                                    limits::kLevelPartTriangles);
}

void write_mesh_part(const Mesh& mesh, std::uint32_t part, Frame frame, v1::Mesh& out) {
  const auto rest = std::span(mesh.triangles).subspan(part * limits::kLevelPartTriangles);
  Mesh piece = mesh_of(rest.first(std::min(rest.size(), limits::kLevelPartTriangles)),
                       [&](std::uint32_t number) { return mesh.vertices[number]; });
  transform_mesh(piece, frame.handedness() < 0,
                 [&](const Vec3& vertex) { return frame.point_out(vertex) + 0.0; });
  out.Clear();
  for (const Vec3& vertex : piece.vertices) {
    for (const double coordinate : {vertex.x, vertex.y, vertex.z}) {
      out.add_vertices(coordinate);
    }
  }
  for (const TriangleIndices& triangle : piece.triangles) {
    out.mutable_triangles()->Add(triangle.begin(), triangle.end());
  }
}

Result<> check_level_part(std::uint32_t part, std::uint32_t parts) {
  if (parts > 0 && part >= parts) {
    return invalid_field("part", "must be below {}, the number of the level's parts, not {}", parts,
                         part);
  }
  return {};
}

Result<> write_level_part(const Level* level, std::uint32_t part, Frame frame, v1::LevelPart& out) {
  out.set_part(part);
  if (level == nullptr) {
    return {};
  }
  out.set_level(level->id());
  out.set_parts(part_count(level->mesh()));
  CAMRIG_TRY(check_level_part(part, out.parts()));
  write_mesh_part(level->mesh(), part, frame, *out.mutable_mesh());
  return {};
}

Result<Obstacle> read_obstacle(const v1::Obstacle& obstacle, Frame frame) {
  const Numbers& q = obstacle.orientation();
  CAMRIG_TRY(check_count("position", obstacle.position(), 3, obstacle.name()));
  CAMRIG_TRY(check_count("orientation", q, 4, obstacle.name()));
  CAMRIG_TRY(check_count("size", obstacle.size(), 3, obstacle.name()));
  return obstacle_in(frame, {.name = obstacle.name(),
                             .shape = v1::Obstacle::Shape_IsValid(obstacle.shape())
                                          ? static_cast<Obstacle::Shape>(obstacle.shape())
                                          : Obstacle::Shape::Unknown,
                             .position = vector_or_zero(obstacle.position()),
                             .orientation = q.empty() ? kUnrotated : Quat(q[3], q[0], q[1], q[2]),
                             .size = vector_or_zero(obstacle.size()),
                             .radius = obstacle.radius(),
                             .height = obstacle.height(),
                             .target = obstacle.target()});
}

void write_obstacle(const Obstacle& obstacle, Frame frame, v1::Obstacle& out) {
  out.set_name(obstacle.name);
  out.set_shape(static_cast<v1::Obstacle::Shape>(obstacle.shape));
  // Adding zero turns -0 into 0, which JSON would otherwise print.
  set_numbers(*out.mutable_position(), frame.point_out(obstacle.position) + 0.0);
  set_numbers(*out.mutable_orientation(),
              frame.rotation_out(obstacle.orientation) + Quat(0, 0, 0, 0));
  if (obstacle.size != Vec3(0)) {
    set_numbers(*out.mutable_size(),
                (frame.point_out(obstacle.size) * frame.direction_out(Vec3(1))) + 0.0);
  }
  out.set_radius(frame.length_out(obstacle.radius));
  out.set_height(frame.length_out(obstacle.height));
  out.set_target(obstacle.target);
}

}  // namespace camrig
