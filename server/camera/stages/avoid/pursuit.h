#pragma once

#include "camera/stages/avoid/scout.h"
#include "camera/stages/avoid/tether.h"

namespace camrig {

// Takes the camera to the end of its boom, through doorways and round posts.
class Pursuit {
 public:
  struct Step {
    Vec3 goal{};    // The end of the boom.
    Vec3 anchor{};  // Its start.
    Metres radius = 0;
    Metres thin = 0;
    double speed = 0;
    Seconds dt = 0;
    Metres longest_step = 0;
  };

  void restart(const Solids& solids, const Step& step);

  // As `Tether::absorb`.
  void absorb(const Vec3& jump, const Vec3& velocity_jump);

  // False if it has been behind a wall too long, and must restart with a cut.
  [[nodiscard]] bool follow(const Solids& solids, const Step& step);

  [[nodiscard]] const Vec3& position() const { return position_; }

  void hash(StateHash& hash) const { hash.add(position_, tether_, gate_, via_, dodge_, lost_for_); }

 private:
  [[nodiscard]] Vec3 sidestep(const Solids& solids, const Step& step, const Vec3& velocity) const;
  std::optional<Vec3> waypoint(const Solids& solids, const Step& step, const Vec3& goal);

  Vec3 position_{};
  Vec3 last_goal_{};
  Tether tether_;
  Vec3 gate_{};              // The last place on the boom that the camera had a straight way to.
  std::optional<Vec3> via_;  // Where it is making for, if not its goal.
  Smoother<Vec3> dodge_;
  Seconds lost_for_ = 0;
};

}  // namespace camrig
