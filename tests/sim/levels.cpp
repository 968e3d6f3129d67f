#include "sim/levels.h"

#include <glm/common.hpp>

namespace camrig::test {
namespace {

constexpr Metres kRoomSide = 10;
constexpr Metres kWallHeight = 6;

Box box_between(const Vec3& one, const Vec3& other) {
  return {glm::min(one, other), glm::max(one, other)};
}

// From the origin along `axis`.
void add_wall_with_door(std::vector<Box>& boxes, const Vec3& axis, Dice& dice) {
  const Vec3 half_thickness = glm::cross(axis, kUp) * 0.1;
  const auto add = [&](Metres from, Metres to, Metres bottom) {
    boxes.push_back(box_between((axis * from) - half_thickness + (kUp * bottom),
                                (axis * to) + half_thickness + (kUp * kWallHeight)));
  };
  const Metres door = dice.between(2, 7);
  const Metres width = dice.between(1.2, 2);
  add(0, door, 0);
  add(door, door + width, 2.2);
  add(door + width, kRoomSide, 0);
}

void furnish(std::vector<Box>& boxes, const Vec3& signs, Dice& dice) {
  const Metres ceiling = dice.between(2.3, 5.5);
  boxes.push_back(box_between(kUp * ceiling, signs * Vec3{kRoomSide, kWallHeight, kRoomSide}));
  for (const Vec3& size : {Vec3{0.1, ceiling, 0.1}, Vec3{0.6, ceiling, 0.6}, Vec3{1.2, 1, 1.2}}) {
    const Vec3 corner{dice.between(2, 7.5), 0, dice.between(2, 7.5)};
    boxes.push_back(box_between(signs * corner, signs * (corner + size)));
  }
}

}  // namespace

Mesh mesh_of(const std::vector<Box>& boxes) {
  constexpr std::array<std::array<std::uint32_t, 4>, 6> kFaces{
      {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}}};
  Mesh mesh;
  for (const auto& [low, high] : boxes) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const double x : {low.x, high.x}) {
      for (const double y : {low.y, high.y}) {
        mesh.vertices.insert(mesh.vertices.end(), {{x, y, low.z}, {x, y, high.z}});
      }
    }
    for (const auto& [a, b, c, d] : kFaces) {
      mesh.triangles.push_back({first + a, first + b, first + c});
      mesh.triangles.push_back({first + a, first + c, first + d});
    }
  }
  return mesh;
}

SetLevel level_of(const Mesh& mesh) {
  return {Level::build(mesh).value()};
}

Mesh house(unsigned seed) {
  Dice dice(seed);
  std::vector<Box> boxes{{{-kRoomSide, 0, -kRoomSide}, {kRoomSide, kWallHeight, kRoomSide}}};
  for (const Vec3& axis : {kRight, -kRight, kForward, -kForward}) {
    add_wall_with_door(boxes, axis, dice);
  }
  for (const Vec3& signs : {Vec3{1, 1, 1}, Vec3{-1, 1, 1}, Vec3{1, 1, -1}, Vec3{-1, 1, -1}}) {
    furnish(boxes, signs, dice);
  }
  return mesh_of(boxes);
}

}  // namespace camrig::test
