#include "camera/stages/avoid/tether.h"

#include <algorithm>

#include "camera/parts/clearance.h"

namespace camrig {

Vec3 Tether::drift(const Vec3& goal, const Pace& pace, const Vec3& detour) {
  if (pace.dt > 0 && (!is_on_goal() || detour != Vec3(0))) {
    // A spring that is never stretched further than this tops out at the speed.
    const Vec3 stretch = detour - offset();
    const Vec3 limited = limit_length(stretch, pace.speed * (pace.lag + (pace.dt / 2)));
    offset_.settle_at(limited == stretch ? detour : offset() + limited,
                      Smoothing{.lag = pace.lag}.over(pace.dt));
  }
  return goal + offset();
}

Vec3 Tether::follow(const Solids& solids, const Vec3& from, const Vec3& goal, const Pace& pace,
                    const Vec3& detour) {
  const Vec3 wanted = drift(goal, pace, detour);
  const Vec3 step = limit_length(wanted - from, pace.longest_step);
  const Vec3 reached =
      slide(solids, from, step == wanted - from ? wanted : from + step, pace.radius);
  if (reached != wanted) {
    // It gathers no speed against what holds it.
    const Vec3 back = glm::normalize(reached - wanted);
    const Vec3 velocity = offset_.velocity();
    offset_.reset(reached - goal, velocity - (back * std::min(glm::dot(velocity, back), 0.0)));
  }
  return reached;
}

}  // namespace camrig
