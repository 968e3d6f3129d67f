#pragma once

#include <cstdint>
#include <string>

#include "math/archive.h"
#include "math/frame.h"
#include "math/types.h"

namespace camrig {

// A solid shape that can move. The message of the same name in camrig.proto says more.
struct Obstacle {
  enum class Shape : std::uint8_t { Unknown, Box, Sphere, Capsule };

  std::string name;
  Shape shape = Shape::Unknown;
  Vec3 position{};  // Of its centre.
  Quat orientation = kUnrotated;
  Vec3 size{};         // A box's whole length along each of its axes.
  Metres radius = 0;   // Of a sphere or a capsule.
  Metres height = 0;   // A capsule's whole length along its own up axis, caps included.
  std::string target;  // If it rides one, `position` and `orientation` are in that target's axes.

  void keep(Archive& archive) {
    archive.keep(name, shape, position, orientation, size, radius, height, target);
  }
};

// Converts one whose numbers were written in `frame`.
Obstacle obstacle_in(Frame frame, Obstacle written);

}  // namespace camrig
