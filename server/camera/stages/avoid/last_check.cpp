#include "camera/stages/avoid/last_check.h"

#include "camera/parts/clearance.h"
#include "camera/stages/avoid/avoid_stage.h"
#include "camera/stages/avoid/scout.h"

namespace camrig {
namespace {

// A blend that only clips a corner slides round it. One that would run into a wall is better not
// begun.
bool has_way_through(const Solids& solids, const Transition& transition, const Shot& wanted) {
  constexpr int kLegs = 8;
  Vec3 from = transition.position_with(wanted, 1);
  for (int leg = kLegs - 1; leg >= 0; --leg) {
    const Vec3 to = transition.position_with(wanted, static_cast<double>(leg) / kLegs);
    if (!is_passable(solids, from, to)) {
      return false;
    }
    from = to;
  }
  return true;
}

Shot moved_to(Shot shot, const Vec3& position) {
  move_keeping_in_frame(shot, position, focus_of(shot));
  return shot;
}

}  // namespace

Shot LastCheck::show(const Solids& solids, const Lens& lens, const Vec3& from, const Shot& wanted,
                     Transition& transition, const TransitionSettings& settings, Seconds dt) {
  if (wanted.cut || (lens.clearance && transition.is_beginning() &&
                     !has_way_through(solids, transition, wanted))) {
    return cut_to(solids, lens, transition.cut_to(wanted));
  }
  const Shot& view = transition.apply(wanted, settings, dt);
  const Metres radius = body_radius(lens, view.fov_degrees);
  const Vec3 aimed = tether_.drift(view.position, {.lag = 0.1, .speed = 10, .dt = dt});
  const auto [position, room] =
      lens.clearance ? slide(solids, from, aimed, radius) : Clearing{aimed, radius};
  tether_.hold_back(position - aimed);
  displaced_ = !tether_.is_on_goal();
  // An obstacle can pin it against the level, and swallow it.
  const bool swallowed =
      room < 0 && !solids.nearest(clear_spot_near(solids, wanted.position, radius), 0);
  if (swallowed || (lens.clearance && is_stuck(solids, position, view.position, radius, dt))) {
    return cut_to(solids, lens, transition.cut_to(wanted));
  }
  return moved_to(view, position);
}

Vec3 LastCheck::hold(const Solids& solids, const Lens& lens, const Shot& shown) {
  *this = {};
  return lens.clearance
             ? pushed_clear(solids, shown.position, body_radius(lens, shown.fov_degrees)).point
             : shown.position;
}

Shot LastCheck::cut_to(const Solids& solids, const Lens& lens, const Shot& wanted) {
  *this = {};
  const Vec3 position = lens.clearance ? clear_spot_near(solids, wanted.position,
                                                         body_radius(lens, wanted.fov_degrees))
                                       : wanted.position;
  tether_.absorb(wanted.position - position, {});
  displaced_ = !tether_.is_on_goal();
  Shot shot = moved_to(wanted, position);
  shot.cut = true;
  return shot;
}

// Stuck is being walled off from where a cut would put it, so one cut is always the end of it.
bool LastCheck::is_stuck(const Solids& solids, const Vec3& position, const Vec3& goal,
                         Metres radius, Seconds dt) {
  constexpr Seconds kLongestStuck = 0.4;
  const bool walled_off = glm::distance(position, goal) > radius * 1.5 &&
                          solids.sweep(position, clear_spot_near(solids, goal, radius), radius / 2);
  stuck_for_ = walled_off ? stuck_for_ + dt : 0;
  return stuck_for_ > kLongestStuck;
}

}  // namespace camrig
