#pragma once

#include <cstdint>

#include "math/archive.h"
#include "math/types.h"

namespace camrig {

// A connection's number. 0 is the server itself: a scene, or a bake.
using ClientId = std::uint32_t;

// The state of a client's controls, as it reports them. All but `move` are running totals.
struct InputState {
  std::uint32_t sequence = 0;
  Vec2 look_degrees{};  // Yaw to the left, pitch up.
  Degrees roll_degrees = 0;
  double zoom = 0;  // Halvings of the distance.
  Vec2 pan{};       // Right and up, in picture heights.
  Vec3 move{};      // Right, up and forward, each -1 to 1.

  void keep(Archive& archive) {
    archive.keep(sequence, look_degrees, roll_degrees, zoom, pan, move);
  }
};

// What the driver did during one tick. All but `move` are changes.
struct Controls {
  Radians yaw = 0;
  Radians pitch = 0;
  Radians roll = 0;
  double zoom = 0;
  Vec2 pan{};
  Vec3 move{};

  void keep(Archive& archive) { archive.keep(yaw, pitch, roll, zoom, pan, move); }
};

}  // namespace camrig
