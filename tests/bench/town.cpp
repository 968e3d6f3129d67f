#include "town.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <glm/common.hpp>

#include "math/rotation.h"
#include "sim/levels.h"

namespace camrig::bench {
namespace {

constexpr Metres kBlockPitch = 24;

Vec3 centre_of_block(int block, int blocks_a_side) {
  const int row = block / blocks_a_side % blocks_a_side;
  return Vec3(block % blocks_a_side, 0, row) * kBlockPitch;
}

}  // namespace

Mesh Town::mesh() const {
  // From a point at the foot of a wall that faces +X.
  constexpr std::array<test::Box, 4> kFittings{{{{0.5, 0, 0}, {0.65, 4, 0.15}},
                                                {{0, 0, 0}, {0.6, 4, 0.6}},
                                                {{0, 0, 0}, {0.8, 1, 1.2}},
                                                {{0, 2.8, 0}, {1.8, 3, 3}}}};
  const Metres extent = blocks_a_side * kBlockPitch;
  std::vector<test::Box> boxes{{{-kBlockPitch, -1, -kBlockPitch}, {extent, 0, extent}}};
  test::Dice dice(1);
  for (int block = 0; block < blocks_a_side * blocks_a_side; ++block) {
    const Vec3 centre = centre_of_block(block, blocks_a_side);
    const Metres half = dice.between(8.5, 10.5);
    boxes.push_back({centre - Vec3{half, 0, half}, centre + Vec3{half, dice.between(6, 20), half}});
    for (Radians side = 0; const auto& [low, high] : kFittings) {
      const Vec3 foot{half, 0, dice.between(-8, 5)};
      const Vec3 one = centre + (yaw_rotation(side) * (foot + low));
      const Vec3 other = centre + (yaw_rotation(side) * (foot + high));
      boxes.push_back({glm::min(one, other), glm::max(one, other)});
      side += kPi / 2;
    }
  }
  return test::mesh_of(boxes);
}

TargetUpdate Town::runner_at(int index, Seconds time) const {
  constexpr Metres kBend = 2;  // The radius at a corner.
  constexpr Metres kStraight = kBlockPitch - (2 * kBend);
  constexpr Metres kSide = kStraight + (kBend * kPi / 2);
  const Metres run = (7.3 * index) + ((2 + (index % 7 * 0.5)) * time);
  const double sides = std::floor(run / kSide);
  const Metres along = run - (sides * kSide);
  const Quat side = yaw_rotation(sides * kPi / 2);
  const Quat bend = yaw_rotation(std::max(along - kStraight, 0.0) / kBend);
  const Vec3 inside{kStraight / 2, 0, (kStraight / 2) - std::min(along, kStraight)};
  return {.name = fmt::format("runner{}", index),
          .position = centre_of_block(index, blocks_a_side) +
                      (side * (inside + (bend * Vec3{kBend, 0, 0}))),
          .orientation = side * bend};
}

}  // namespace camrig::bench
