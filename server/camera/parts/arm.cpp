#include "camera/parts/arm.h"

#include <algorithm>

#include "camera/parts/aim.h"

namespace camrig {
namespace {

// A steep arm sees no horizon, and keeping level there would spin the picture whenever the subject
// moved off the pivot. From 70 degrees on, the top of the picture leans over to the arm's own.
Vec3 top_of_picture(const Arm::Placement& arm) {
  constexpr double kSteep = 0.94;
  constexpr double kOverhead = 0.99;
  const double steepness = std::abs(glm::dot(arm.rotation * kForward, arm.up));
  if (steepness <= kSteep) {
    return arm.up;
  }
  const double lean = std::min((steepness - kSteep) / (kOverhead - kSteep), 1.0);
  return arm.up + (lean * ((arm.rotation * kUp) - arm.up));
}

}  // namespace

Shot Arm::film(const Placement& arm, const Vec3& subject, const Moment& moment) {
  const Vec3 to_subject = (subject - arm.pivot) - arm.reach;
  const Quat carried = moment.restart ? arm.rotation : glm::normalize(arm.rotation * swivel_);
  const Quat orientation = aim(carried, to_subject, top_of_picture(arm), moment);
  swivel_ = glm::conjugate(arm.rotation) * orientation;
  return {.position = arm.pivot + arm.reach,
          .orientation = orientation,
          .focus_distance = glm::length(to_subject),
          .mount = arm.rotation};
}

}  // namespace camrig
