#pragma once

#include "math/types.h"

namespace camrig {

// The arguments of `yaw_pitch_roll`: about Y, then the turned X, then the turned Z.
struct EulerAngles {
  Radians yaw = 0;
  Radians pitch = 0;
  Radians roll = 0;
};

// Pitch is within a quarter turn of 0, and the others within a half.
EulerAngles euler_angles_of(const Quat& rotation);

// Of all the angles that give `rotation`, those closest to `near`. Curves that are built with this
// stay smooth through whole turns and over the poles.
EulerAngles euler_angles_near(const Quat& rotation, const EulerAngles& near);

}  // namespace camrig
