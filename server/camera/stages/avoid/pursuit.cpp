#include "camera/stages/avoid/pursuit.h"

#include <algorithm>
#include <cmath>

#include "camera/parts/clearance.h"

namespace camrig {
namespace {

constexpr Seconds kPursuitLag = 0.15;
constexpr Seconds kDodgeLag = 0.15;

}  // namespace

void Pursuit::restart(const Solids& solids, const Step& step) {
  position_ = pushed_clear(solids, step.goal, step.radius).point;
  last_goal_ = step.goal;
  gate_ = step.anchor;
  tether_.reset();
  tether_.absorb(step.goal - position_, {});
  dodge_.reset(Vec3(0));
  via_.reset();
  lost_for_ = 0;
}

void Pursuit::absorb(const Vec3& jump, const Vec3& velocity_jump) {
  tether_.absorb(jump, velocity_jump);
  last_goal_ += jump;
}

bool Pursuit::follow(const Solids& solids, const Step& step) {
  constexpr Seconds kLongestLost = 0.7;
  const Vec3 velocity = (step.goal - last_goal_) / step.dt;
  last_goal_ = step.goal;
  const Vec3 aside = sidestep(solids, step, velocity);
  if (aside != Vec3(0) || !dodge_.is_zero()) {
    dodge_.settle_at(aside, Smoothing{.lag = kDodgeLag}.over(step.dt));
  }
  const Vec3 goal = step.goal + dodge_.value();

  // A waypoint stands still, so the detour to it shrinks as the goal moves. The spring trails that.
  via_ = waypoint(solids, step, goal);
  const Vec3 detour =
      via_ ? *via_ - goal - (limit_length(velocity, step.speed) * kPursuitLag) : Vec3(0);
  position_ =
      tether_.follow(solids, position_, goal,
                     {step.radius, kPursuitLag, step.speed, step.dt, step.longest_step}, detour);
  lost_for_ = via_ ? lost_for_ + step.dt : 0;
  return lost_for_ <= kLongestLost;
}

// The boom passes through thin things, but the camera must not. It moves over before it gets to
// one, and along a row of them keeps to one side.
Vec3 Pursuit::sidestep(const Solids& solids, const Step& step, const Vec3& velocity) const {
  constexpr double kSlowest = 0.05;
  constexpr Seconds kNotice = 3 * kDodgeLag;
  const double speed = glm::length(velocity);
  if (speed < kSlowest) {
    return Vec3(0);
  }
  const Vec3 direction = velocity / speed;
  const Metres berth = step.radius * 1.2;
  const Vec3 from = step.goal - (direction * step.radius);
  const Vec3 to = step.goal + (direction * (step.radius + (std::min(speed, step.speed) * kNotice)));
  const std::optional<Hit> hit = solids.sweep(from, to, berth);
  if (!hit) {
    return Vec3(0);
  }
  const Vec3 touch = touch_of(*hit, from, to, berth);
  Metres width = step.thin;
  std::optional<Vec3> across = way_round(solids, touch, direction, width);
  if (!across) {
    width = kNarrow;
    across = way_round(solids, touch, direction, width);
  }
  if (!across) {
    return Vec3(0);
  }
  constexpr Metres kCommitted = 0.01;
  const Metres post = glm::dot(touch - step.goal, *across);
  const Metres already = glm::dot(dodge_.value(), *across);
  const bool keeps_side = std::abs(already) > kCommitted;
  const double side = (keeps_side ? already : -post) < -kCommitted / 2 ? -1 : 1;
  // The touch is on the near edge of what is off to one side, and anywhere on what is dead ahead.
  const Metres beyond = post * side < -kCommitted ? 0 : width / 2;
  return *across * (post + (side * (berth + beyond)));
}

// Nothing, while there is a straight way to the goal.
std::optional<Vec3> Pursuit::waypoint(const Solids& solids, const Step& step, const Vec3& goal) {
  if (glm::length(tether_.offset()) < step.radius / 2) {
    gate_ = step.anchor;
    return std::nullopt;
  }
  // The camera slides past what it only brushes. Once on a detour, it waits for a wider way.
  const Metres core = step.radius * (via_ ? 0.9 : 0.5);
  const std::optional<Hit> hit = solids.sweep(position_, goal, core);
  if (!hit) {
    gate_ = goal;
    return std::nullopt;
  }
  if (via_ && glm::distance(*via_, position_) > step.radius) {
    return via_;
  }
  if (!solids.sweep(position_, step.anchor, core)) {
    gate_ = step.anchor;
    return gate_;
  }
  const Vec3 touch = touch_of(*hit, position_, goal, core);
  for (const Metres width : {step.thin, kNarrow}) {
    if (const auto across = way_round(solids, touch, glm::normalize(goal - position_), width)) {
      const double side = glm::dot(hit->normal, *across) < 0 ? -1 : 1;
      return touch + (*across * side * (width + step.radius));
    }
  }
  return gate_;
}

}  // namespace camrig
