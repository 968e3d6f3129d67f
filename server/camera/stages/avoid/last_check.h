#pragma once

#include "camera/stages/avoid/tether.h"
#include "camera/stages/transition.h"

namespace camrig {

// Keeps the pose that is published out of the scenery, whatever the rig, the stages and the
// transition have asked for.
class LastCheck {
 public:
  [[nodiscard]] bool is_due(const Scenery& scenery, const Lens& lens) const {
    return displaced_ || (lens.clearance && !scenery.empty());
  }

  // Takes the camera on from `from` to `wanted`, by way of the transition if it can. If a wall
  // rules that out, it sets `cut` in the shot returned.
  Shot show(const Solids& solids, const Lens& lens, const Vec3& from, const Shot& wanted,
            Transition& transition, const TransitionSettings& settings, Seconds dt);

  // Where a camera that stands still must be, since the scenery need not.
  Vec3 hold(const Solids& solids, const Lens& lens, const Shot& shown);

  void keep(Archive& archive) { archive.keep(displaced_, stuck_for_, tether_); }

 private:
  Shot cut_to(const Solids& solids, const Lens& lens, const Shot& wanted);
  bool is_stuck(const Solids& solids, const Vec3& position, const Vec3& goal, Metres radius,
                Seconds dt);

  bool displaced_ = false;
  Seconds stuck_for_ = 0;
  Tether tether_;
};

}  // namespace camrig
