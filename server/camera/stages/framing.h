#pragma once

#include <memory>

#include "camera/parts/follower.h"
#include "camera/stages/stage.h"

// The stages that frame the subject from where the camera stands (docs/framing.md).
namespace camrig {

std::unique_ptr<Stage> make_lens_stage();
std::unique_ptr<Stage> make_aim_stage();
std::unique_ptr<Stage> make_shake_stage();

// Whether the rig looks at one subject, which the lens and the aim can then frame.
inline bool frames_subject(const RigType& type) {
  return !type.rides_target && !type.poses_bone && !type.directs;
}

// What a stage smooths by. Only a camera that stands still knows where it will see the subject
// from, so for any other this leaves foresight to the rig.
struct Easing {
  Easing(const Moment& whole, Seconds lag, bool stands_still) : moment(whole) {
    if (!stands_still) {
      moment.future = nullptr;
    }
    step = step_of({.lag = lag}, moment);
  }

  Moment moment;
  SmoothingStep step;
};

}  // namespace camrig
