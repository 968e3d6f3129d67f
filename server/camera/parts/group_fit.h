#pragma once

#include "camera/rig.h"

namespace camrig {

// What it takes to have a subject's members, as spheres, in the picture of a camera that faces one
// way. A lens is given as its half height. One that is fading counts as nearer the middle, and
// smaller.
struct GroupFit {
  const Subject& subject;
  Quat rotation;
  double aspect;
  Metres radius;           // Of a member that has none of its own.
  Vec3 middle;             // The point that the camera looks at.
  double Member::* share;  // How much a member counts.

  // The least distance from `middle`.
  [[nodiscard]] Metres distance_for(double half_height) const;
  // The narrowest lens. It is unlimited if a member is beside or behind the camera.
  [[nodiscard]] double half_height_from(Metres distance) const;
};

}  // namespace camrig
