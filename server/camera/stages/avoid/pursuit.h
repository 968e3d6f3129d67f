#pragma once

#include "camera/stages/avoid/scout.h"
#include "camera/stages/avoid/tether.h"

namespace camrig {

// Takes the camera to the end of its boom, through doorways and round posts. It brakes before
// walls, and gives up after a second with no way through.
class Pursuit {
 public:
  struct Step {
    Vec3 goal{};    // The end of the boom.
    Vec3 anchor{};  // Its start.
    Metres radius = 0;
    Metres thin = 0;
    double speed = 0;
    double acceleration = 0;
    Vec3 rig_velocity{};  // Of the camera, were there no scenery.
    Seconds dt = 0;
  };

  void restart(const Solids& solids, const Step& step);

  // Moves with a goal that a change of settings has moved a little.
  void shift(const Solids& solids, const Step& step);

  // As `Tether::absorb`.
  void absorb(const Vec3& jump, const Vec3& velocity_jump);

  // False if it has been behind a wall too long, and must restart with a cut.
  [[nodiscard]] bool follow(const Solids& solids, const Step& step);

  [[nodiscard]] const Vec3& position() const { return position_; }

  void keep(Archive& archive) {
    archive.keep(position_, velocity_, rig_velocity_, moving_, last_goal_, tether_, lane_.from,
                 lane_.to, rounding_, via_, dodge_, lost_for_);
  }

 private:
  // The last straight way that the camera had towards its subject.
  struct Lane {
    Vec3 from{};
    Vec3 to{};
  };

  [[nodiscard]] Vec3 sidestep(const Solids& solids, const Step& step, const Vec3& velocity) const;
  [[nodiscard]] Vec3 back_in_lane(const Solids& solids) const;
  void travel(const Solids& solids, const Step& step, const Vec3& wanted,
              const Vec3& goal_velocity);
  std::optional<Vec3> waypoint(const Solids& solids, const Step& step, const Vec3& goal);

  Vec3 position_{};
  Vec3 velocity_{};
  Vec3 rig_velocity_{};
  bool moving_ = false;  // The velocities are known.
  Vec3 last_goal_{};
  Tether tether_;
  Lane lane_;
  bool rounding_ = false;    // The waypoint is beside something narrow.
  std::optional<Vec3> via_;  // Where it is making for, if not its goal.
  Smoother<Vec3> dodge_;
  Seconds lost_for_ = 0;
};

}  // namespace camrig
