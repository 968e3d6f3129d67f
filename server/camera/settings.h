#pragma once

#include <memory>

#include "camera/casting.h"
#include "camera/rig.h"
#include "camera/stages/stage.h"
#include "camera/stages/transition.h"

namespace camrig {

// The parameters that every camera has, whatever its rig.
struct CameraSettings {
  std::shared_ptr<const Casting> casting;
  std::optional<Seconds> delay;  // Absent for "auto".
  Seconds foresight = 0;
  bool enabled = true;
  Lens lens;
  TransitionSettings transition;
};

// Reads the camera's own parameters and configures the rest, in the order that users see them
// listed.
CameraSettings read_camera(ParamReader& params, const RigType& type, Rig& rig, Stages& stages);

}  // namespace camrig
