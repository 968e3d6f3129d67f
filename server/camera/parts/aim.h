#pragma once

#include "camera/rig.h"

namespace camrig {

// Turns a camera from its orientation `from` to look along `to_subject`, with the top of the
// picture towards `top`. The turn is exact, except where aiming is singular: a subject that passes
// under or through the camera would flip the picture in one tick, so there the rate is limited.
Quat aim(const Quat& from, const Vec3& to_subject, const Vec3& top, const Moment& moment);

}  // namespace camrig
