#include "camera/stages/avoid/pursuit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "camera/parts/clearance.h"

namespace camrig {
namespace {

constexpr Seconds kPursuitLag = 0.15;
constexpr Seconds kDodgeLag = 0.15;

// Without so much of its speed towards a wall that it could not stop there. The second look is
// along the first wall, for the corner at its end.
Vec3 braked(const Solids& solids, const Pursuit::Step& step, const Vec3& from, Vec3 velocity) {
  const double per_step = step.acceleration * step.dt;
  Vec3 course = velocity;
  for (int look = 0; look < 2 && glm::length(course) > per_step; ++look) {
    const double speed = std::min(glm::length(course), 2 * step.speed);
    const Seconds horizon = (speed / (2 * step.acceleration)) + step.dt;
    const std::optional<Hit> hit = solids.sweep(from, from + (course * horizon), step.radius);
    if (!hit) {
      break;
    }
    const double closing = -glm::dot(course, hit->normal);
    const Metres gap = std::max(closing * horizon * hit->fraction, 0.0);
    const double safe =
        std::sqrt((2 * step.acceleration * gap) + (per_step * per_step / 4)) - (per_step / 2);
    velocity += hit->normal * std::clamp(closing - safe, 0.0, 2 * per_step);
    course += hit->normal * (closing * (1 - (0.9 * hit->fraction)));
  }
  return velocity;
}

}  // namespace

void Pursuit::restart(const Solids& solids, const Step& step) {
  position_ = pushed_clear(solids, step.goal, step.radius).point;
  last_goal_ = step.goal;
  lane_ = {position_, step.anchor};
  rounding_ = false;
  tether_.reset();
  tether_.absorb(step.goal - position_, {});
  dodge_.reset(Vec3(0));
  via_.reset();
  lost_for_ = 0;
  moving_ = false;
}

void Pursuit::shift(const Solids& solids, const Step& step) {
  const Vec3 wanted = position_ + (step.goal - std::exchange(last_goal_, step.goal));
  position_ = slide(solids, position_, wanted, step.radius).point;
  tether_.hold_back(position_ - wanted);
}

void Pursuit::absorb(const Vec3& jump, const Vec3& velocity_jump) {
  tether_.absorb(jump, velocity_jump);
  last_goal_ += jump;
}

bool Pursuit::follow(const Solids& solids, const Step& step) {
  constexpr Seconds kLongestLost = 1;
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
  travel(solids, step, tether_.drift(goal, {kPursuitLag, step.speed, step.dt}, detour),
         velocity + dodge_.velocity());
  lost_for_ = via_ ? lost_for_ + step.dt : 0;
  return lost_for_ <= kLongestLost;
}

void Pursuit::travel(const Solids& solids, const Step& step, const Vec3& wanted,
                     const Vec3& goal_velocity) {
  // Avoidance makes the camera only so fast, and so abrupt. What the rig asks for comes on top.
  const double rig_acceleration =
      glm::distance(std::exchange(rig_velocity_, step.rig_velocity), step.rig_velocity) / step.dt;
  const double top_speed = std::max(1.5 * step.speed, glm::length(step.rig_velocity) * 1.001);
  // A flick of the mouse is followed as it comes.
  constexpr double kFlick = 300;
  const bool smooth = std::exchange(moving_, true) && rig_acceleration < kFlick;

  const Vec3 asked = (wanted - position_) / step.dt;
  Vec3 velocity = limit_length(asked, top_speed);
  if (smooth) {
    const Vec3 change = velocity - velocity_;
    const Vec3 allowed = limit_length(change, (step.acceleration + rig_acceleration) * step.dt);
    velocity = braked(solids, step, position_, velocity - (change - allowed));
  }
  const Vec3 to = velocity == asked ? wanted : position_ + (velocity * step.dt);
  const Vec3 reached = slide(solids, position_, to, step.radius).point;
  velocity_ = (reached - position_) / step.dt;
  position_ = reached;
  tether_.hold_back(reached - wanted);
  if (smooth && reached != wanted) {
    tether_.set_velocity(velocity_ - goal_velocity);
  }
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
  const Vec3 touch = touch_of(solids, *hit, from, to, berth);
  const std::optional<Vec3> across = way_round(solids, touch, direction, step.thin);
  if (!across) {
    return Vec3(0);
  }
  constexpr Metres kCommitted = 0.01;
  const Metres post = glm::dot(touch - step.goal, *across);
  const Metres already = glm::dot(dodge_.value(), *across);
  const bool keeps_side = std::abs(already) > kCommitted;
  const double side = (keeps_side ? already : -post) < -kCommitted / 2 ? -1 : 1;
  // The touch is on the near edge of what is off to one side, and anywhere on what is dead ahead.
  const Metres beyond = post * side < -kCommitted ? 0 : step.thin / 2;
  return *across * (post + (side * (berth + beyond)));
}

// Nothing, while there is a straight way to the goal.
std::optional<Vec3> Pursuit::waypoint(const Solids& solids, const Step& step, const Vec3& goal) {
  // The camera slides past what it only brushes. Once on a detour, it waits for a wider way.
  const Metres core = step.radius * (via_ ? 0.9 : 0.5);
  const bool is_there = glm::length(tether_.offset()) < step.radius / 2;
  const std::optional<Hit> hit = is_there ? std::nullopt : solids.sweep(position_, goal, core);
  const bool was_rounding = std::exchange(rounding_, false);
  if (!hit || !solids.sweep(position_, step.anchor, core)) {
    lane_ = {position_, hit || is_there ? step.anchor : goal};
    return hit ? std::optional(step.anchor) : std::nullopt;
  }
  rounding_ = true;
  if (was_rounding && via_ && glm::distance(*via_, position_) > step.radius) {
    return via_;
  }
  const Vec3 touch = touch_of(solids, *hit, position_, goal, core);
  for (const Metres width : {step.thin, kNarrow}) {
    if (const auto across = way_round(solids, touch, glm::normalize(goal - position_), width)) {
      const double side = glm::dot(hit->normal, *across) < 0 ? -1 : 1;
      return touch + (*across * side * (width + step.radius));
    }
  }
  rounding_ = false;
  return back_in_lane(solids);
}

// It has swung past a corner or a doorway. This is as far down the lane as it can get straight to.
Vec3 Pursuit::back_in_lane(const Solids& solids) const {
  for (const double share : {1.0, 0.8, 0.6, 0.4, 0.2}) {
    const Vec3 point = lane_.from + ((lane_.to - lane_.from) * share);
    if (!solids.blocked(position_, point)) {
      return point;
    }
  }
  return lane_.from;
}

}  // namespace camrig
