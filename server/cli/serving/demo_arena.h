#pragma once

#include "world/mesh.h"

namespace camrig {

// The pitch is centred on the origin, with its goals at the ends of the X axis. Points on it are
// (x, z).
inline constexpr Vec2 kHalfPitch{30, 18};
inline constexpr Metres kHalfGoal = 3.5;
inline constexpr Metres kGoalHeight = 2.2;
inline constexpr Metres kGoalDepth = 2;

// The demo's level: boards and goals round the pitch, a stand on the far side, and on the near side
// a way out to a yard with pillars and a hut, for a walker to lead a camera through.
Mesh demo_arena();

}  // namespace camrig
