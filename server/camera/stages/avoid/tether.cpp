#include "camera/stages/avoid/tether.h"

#include <algorithm>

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

void Tether::hold_back(const Vec3& shortfall) {
  const double squared = glm::dot(shortfall, shortfall);
  if (squared > 0) {
    const Vec3 velocity = offset_.velocity();
    const double against = std::min(glm::dot(velocity, shortfall), 0.0) / squared;
    offset_.reset(offset() + shortfall, velocity - (shortfall * against));
  }
}

}  // namespace camrig
