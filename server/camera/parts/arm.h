#pragma once

#include "camera/rig.h"

namespace camrig {

// The core of every rig that looks at something from a distance: an arm from a pivot, and on its
// end a camera that turns to the subject. The pivot lags and the subject does not, so the subject
// stays in the middle of the picture however fast it goes.
class Arm {
 public:
  struct Placement {
    Vec3 pivot{};
    Vec3 reach{};                // From the pivot to the camera.
    Quat rotation = kUnrotated;  // Of a camera there that looks at the pivot.
    Vec3 up = kUp;
  };

  // The rotation of an arm that is turned `azimuth` from +Z and raised by `elevation`.
  static Quat rotation(Radians azimuth, Radians elevation) {
    return yaw_pitch_roll(azimuth, -elevation);
  }

  static Placement place(const Vec3& pivot, const Quat& rotation, Metres length,
                         const Vec3& up = kUp) {
    return {pivot, rotation * Vec3{0, 0, length}, rotation, up};
  }

  Shot film(const Placement& arm, const Vec3& subject, const Moment& moment);

  void keep(Archive& archive) { archive.keep(swivel_); }

 private:
  // The camera's turn away from the arm. Only this is rate-limited, so orbiting is never held back.
  Quat swivel_ = kUnrotated;
};

}  // namespace camrig
