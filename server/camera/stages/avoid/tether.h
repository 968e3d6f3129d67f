#pragma once

#include "math/smoother.h"

namespace camrig {

// A camera that rides a moving goal, exactly while nothing is in its way. What holds it back
// becomes an offset from the goal, which it then makes up smoothly.
class Tether {
 public:
  struct Pace {
    Seconds lag = 0;
    double speed = 0;  // The fastest that it closes on its goal.
    Seconds dt = 0;
  };

  void reset() { offset_.reset(Vec3(0)); }

  // The goal is about to jump by this much, and the camera is not to jump with it.
  void absorb(const Vec3& jump, const Vec3& velocity_jump) {
    offset_.reset(offset_.value() - jump, offset_.velocity() - velocity_jump);
  }

  // Where it gets to in one step if nothing stops it. To go round something, it makes for
  // `goal + detour`.
  Vec3 drift(const Vec3& goal, const Pace& pace, const Vec3& detour = {});

  // It ended `shortfall` from where it drifted to, and gathers no speed against what held it.
  void hold_back(const Vec3& shortfall);

  void set_velocity(const Vec3& from_goal) { offset_.reset(offset(), from_goal); }

  [[nodiscard]] const Vec3& offset() const { return offset_.value(); }
  [[nodiscard]] bool is_on_goal() const { return offset_.is_zero(); }

  void keep(Archive& archive) { archive.keep(offset_); }

 private:
  Smoother<Vec3> offset_;
};

}  // namespace camrig
