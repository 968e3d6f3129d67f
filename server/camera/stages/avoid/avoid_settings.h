#pragma once

#include "camera/rig.h"

namespace camrig {

// Reads the parameters that give the camera a body: `lens.near` and the common `avoid.*`.
void read_body(ParamReader& params, const RigType& type, Lens& lens);

// The rest of `avoid.*`, whose rows explain them.
struct AvoidSettings {
  bool keep_in_sight = false;
  Metres thin = 0;
  Seconds patience = 0;
  double speed = 0;
  Seconds ease_out = 0;
  Radians slide = 0;
  Radians rise = 0;
};

AvoidSettings read_avoid(ParamReader& params, const RigType& type);

}  // namespace camrig
