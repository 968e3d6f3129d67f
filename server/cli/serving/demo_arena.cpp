#include "cli/serving/demo_arena.h"

#include <cstdint>

namespace camrig {
namespace {

// Between two opposite corners.
void add_block(Mesh& mesh, const Vec3& one, const Vec3& other) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (unsigned corner = 0; corner < 8; ++corner) {
    mesh.vertices.emplace_back((corner & 1U) != 0 ? other.x : one.x,
                               (corner & 2U) != 0 ? other.y : one.y,
                               (corner & 4U) != 0 ? other.z : one.z);
  }
  // Each face is a corner's number, and the two steps from it that span the face.
  constexpr std::array<std::array<std::uint32_t, 3>, 6> kFaces{
      {{0, 1, 2}, {4, 1, 2}, {0, 1, 4}, {2, 1, 4}, {0, 2, 4}, {1, 2, 4}}};
  for (const auto& [corner, along, across] : kFaces) {
    const std::uint32_t start = first + corner;
    mesh.triangles.push_back({start, start + along, start + along + across});
    mesh.triangles.push_back({start, start + along + across, start + across});
  }
}

constexpr Metres kBoardHeight = 0.9;
constexpr Metres kBoardThickness = 0.2;
constexpr Vec2 kHalfRink{kHalfPitch.x + 0.4, kHalfPitch.y + 0.4};

// `end` is 1 or -1.
void add_goal_end(Mesh& mesh, double end) {
  constexpr Metres kPost = 0.12;
  const Metres line = end * kHalfRink.x;
  const Metres back = line + (end * kGoalDepth);
  for (const double side : {1, -1}) {
    const Metres post = side * kHalfGoal;
    add_block(mesh, {line, 0, post},
              {line + (end * kBoardThickness), kBoardHeight, side * kHalfRink.y});
    add_block(mesh, {line, 0, post}, {back, kBoardHeight, post + (side * kPost)});
    add_block(mesh, {line, 0, post}, {line - (end * kPost), kGoalHeight, post + (side * kPost)});
  }
  add_block(mesh, {line, kGoalHeight, -kHalfGoal - kPost},
            {line - (end * kPost), kGoalHeight + kPost, kHalfGoal + kPost});
  add_block(mesh, {back, 0, -kHalfGoal - kPost},
            {back + (end * kBoardThickness), kBoardHeight, kHalfGoal + kPost});
  add_block(mesh, {end * 38, 0, -24}, {end * 38.5, 5, 14});
}

void add_stand(Mesh& mesh) {
  for (int row = 0; row < 5; ++row) {
    add_block(mesh, {-26, 0, -21.0 - row}, {26, 0.4 * (row + 1), -22.0 - row});
  }
  add_block(mesh, {-26, 0, -26}, {26, 6, -26.5});
}

void add_yard(Mesh& mesh) {
  for (int pillar = 0; pillar < 5; ++pillar) {
    const Metres x = 2 + (4 * pillar);
    add_block(mesh, {x, 0, 27}, {x + 0.7, 4, 27.7});
  }
  add_block(mesh, {2, 4, 27}, {18.7, 4.5, 27.7});
  // The hut has a door in its north wall, and another in its east wall.
  add_block(mesh, {-16, 0, 25}, {-5.2, 3.2, 25.3});
  add_block(mesh, {-2.8, 0, 25}, {-1, 3.2, 25.3});
  add_block(mesh, {-16, 0, 25.3}, {-15.7, 3.2, 34});
  add_block(mesh, {-16, 0, 34}, {-1, 3.2, 34.3});
  add_block(mesh, {-1.3, 0, 25.3}, {-1, 3.2, 30});
  add_block(mesh, {-1.3, 0, 32.4}, {-1, 3.2, 34});
  add_block(mesh, {-9.3, 0, 25.3}, {-9, 3.2, 31});
}

}  // namespace

Mesh demo_arena() {
  Mesh mesh{.vertices = {{-50, 0, -40}, {50, 0, -40}, {50, 0, 45}, {-50, 0, 45}},
            .triangles = {{0, 2, 1}, {0, 3, 2}}};
  const Metres outside = kHalfRink.y + kBoardThickness;
  add_block(mesh, {-kHalfRink.x, 0, -kHalfRink.y}, {kHalfRink.x, kBoardHeight, -outside});
  add_block(mesh, {-kHalfRink.x, 0, kHalfRink.y}, {-6, kBoardHeight, outside});
  add_block(mesh, {-2, 0, kHalfRink.y}, {kHalfRink.x, kBoardHeight, outside});
  add_goal_end(mesh, 1);
  add_goal_end(mesh, -1);
  add_stand(mesh);
  add_yard(mesh);
  return mesh;
}

}  // namespace camrig
