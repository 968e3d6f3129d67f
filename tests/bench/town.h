#pragma once

#include "room/command.h"

namespace camrig::bench {

// A square of blocks, 24 m apart, with streets from 3 to 7 m wide between their buildings.
struct Town {
  int blocks_a_side = 0;

  // 60 triangles a block: a building, with a post, a pillar, a crate and an awning.
  [[nodiscard]] Mesh mesh() const;
  // Each laps a block down the middle of the street, at 2 to 5 m/s, and faces the way it goes.
  [[nodiscard]] TargetUpdate runner_at(int index, Seconds time) const;
};

}  // namespace camrig::bench
