#include "camera/stages/avoid/avoid_stage.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "camera/parts/follower.h"
#include "camera/parts/picture.h"
#include "camera/stages/avoid/avoid_settings.h"
#include "camera/stages/avoid/outlook.h"
#include "camera/stages/avoid/pursuit.h"
#include "camera/stages/avoid/reel.h"
#include "camera/stages/avoid/swing.h"
#include "math/ramp.h"

namespace camrig {
namespace {

// A camera this close to what it films has no boom to speak of.
constexpr Metres kShortestBoom = 0.01;

Metres length_of(const Vec3& arm) {
  return std::max(glm::length(arm), kShortestBoom);
}

Vec3 per_second(const Vec3& step, const Moment& moment) {
  return moment.is_still() ? Vec3(0) : step / moment.brisk_dt();
}

// The rig's boom at one instant, before any swing, and what is round it.
struct BoomSite {
  Solids solids;
  Anchor anchor;
  Vec3 hub{};  // The anchor, steadied. The camera hangs from this.
  Vec3 arm{};  // From the hub to where the rig has the camera.
};

// A boom from the subject to the camera, which swings and shortens to stay clear. It works on a
// copy of the rig's arm, so where nothing is in the way the shot is exactly the rig's.
// `Scout` measures the boom, `Swing` turns it, `Outlook` foresees walls, `Reel` shortens it, and
// `Pursuit` flies the camera to its end.
class AvoidStage final : public Cloneable<Stage, AvoidStage> {
 public:
  Need configure(ParamReader& params, const RigType& type) override {
    if (type.rides_target || type.poses_bone) {
      return Need::Never;
    }
    settings_ = read_avoid(params, type);
    may_cut_ = !type.directs;
    scout_.thin = settings_.thin;
    swing_.set_limits(settings_.slide, settings_.rise);
    return settings_.keep_in_sight ? Need::WithScenery : Need::Never;
  }

  void apply(Shot& shot, const Moment& moment) override {
    // With no target, the rig's own point of interest is kept in sight.
    const Vec3 pivot = moment.subject.has_target ? moment.subject.pivot : focus_of(shot);
    const bool was_running = std::exchange(
        running_, moment.lens.clearance && glm::distance(pivot, shot.position) > kShortestBoom);
    if (!running_) {
      return;
    }
    Moment own = moment;
    own.restart = moment.restart || !was_running;
    const Metres radius = body_radius(moment.lens, shot.fov_degrees);
    brief_scout(own, radius);
    const BoomSite site = survey(shot, own, pivot);
    const Vec3 arm = swing_boom(site, shot, own);
    reel_boom(site, arm, shot, own);
    // Summed in this order, a free camera is exactly where the rig has it.
    const Vec3 tip = shot.position + ((arm * reel_.share()) - site.arm);
    const Vec3 goal = tip + (kUp * crane_up(site, tip, own));
    const Vec3 rig_step = shot.position - std::exchange(last_wanted_, shot.position);
    const Pursuit::Step step{
        .goal = goal,
        .anchor = site.anchor.point,
        .radius = radius,
        .thin = scout_.thin,
        .speed = speed_for(arm),
        .acceleration = speed_for(arm) / sprint_time(moment),
        .rig_velocity = per_second(rig_step, moment),
        .dt = moment.brisk_dt(),
    };
    shot.cut = !pursue(site.solids, step, glm::length(rig_step), own.restart) || shot.cut;
    move_keeping_in_frame(shot, pursuit_.position(), pivot + (kUp * rise_.value()));
  }

  void keep(Archive& archive) override {
    archive.keep(running_, foreseeing_, backwards_, steady_, lift_, rise_, yaw_rate_, swing_,
                 outlook_, reel_, crane_, pursuit_, wanted_, hidden_for_, last_wanted_, last_arm_);
  }

 private:
  [[nodiscard]] double speed_for(const Vec3& arm) const {
    constexpr Metres kLongBoom = 12;
    return settings_.speed * std::max(glm::length(arm) / kLongBoom, 1.0);
  }

  // To reach full speed. A camera that sees walls coming has less to make up, and can be gentler.
  static Seconds sprint_time(const Moment& moment) {
    return moment.future != nullptr ? std::lerp(0.08, 0.2, std::min(moment.reach, 1.0)) : 0.08;
  }

  void brief_scout(const Moment& moment, Metres radius) {
    // The boom is thicker than the camera, so it starts coming in before it touches anything.
    constexpr double kCushion = 1.4;
    scout_.radius = radius * kCushion;
    // A target can be in a closet. The middle of a group, or a bare point, is more likely in a
    // pillar.
    scout_.cell = moment.subject.name.empty() ? 2 : 0.5;
    // Feet that were on the floor a moment ago are in a stair, and not under a ceiling.
    const bool on_floor = !moment.restart && lift_.goal().y > radius / 2;
    scout_.sinking = on_floor ? 0.35 : 0.05;
  }

  // A target with no raised pivot is known by its feet, and a boom from there would meet every step
  // behind them. So it hangs from the chest, which is lower on what is filmed from close by.
  [[nodiscard]] Anchor anchor_of(const Solids& solids, const Subject& subject, const Vec3& pivot,
                                 const Vec3& arm) const {
    constexpr Metres kChestHeight = 1.4;
    constexpr double kShareOfBoom = 1.0 / 3;
    const Anchor anchor = scout_.anchor(solids, pivot, arm);
    if (!subject.has_target || subject.offset.y > 0) {
      return anchor;
    }
    return Scout::raised(solids, anchor, std::min(kChestHeight, kShareOfBoom * length_of(arm)));
  }

  BoomSite survey(const Shot& shot, const Moment& moment, const Vec3& pivot) {
    constexpr Seconds kLiftLag = 0.25;
    const Solids solids = moment.solids();
    const Anchor anchor = anchor_of(solids, moment.subject, pivot, shot.position - pivot);
    const SmoothingStep step = Smoothing{.lag = kLiftLag}.over(moment.brisk_dt(), moment.restart);
    const Vec3 lift = lift_.follow(anchor.point - (kUp * anchor.rise) - pivot, step);
    const Vec3 hub = steadied(moment, pivot) + lift + (kUp * rise_.follow(anchor.rise, step));
    const Vec3 arm = shot.position - hub;

    const Radians yaw = nearest_turn(yaw_of(arm).value_or(yaw_rate_.goal()), yaw_rate_.goal());
    yaw_rate_.follow(yaw, Smoothing{.lag = 0.05}.over(moment.brisk_dt(), moment.restart));
    return {solids, anchor, hub, arm};
  }

  // A camera that has come in close moves with the hub, so that must not pass on every jolt.
  Vec3 steadied(const Moment& moment, const Vec3& pivot) {
    constexpr Smoothing kSteady{.lag = 0.2};
    if (moment.future != nullptr) {
      return steady_.follow(moment, step_of(kSteady, moment), kPivotOf);
    }
    Smoother<Vec3>& smoother = steady_.smoother();
    if (moment.restart) {
      smoother.reset_trailing(pivot, moment.subject.target.velocity, kSteady.lag);
    } else {
      smoother.follow(pivot, kSteady.over(moment.dt));
    }
    return smoother.value() + (smoother.velocity() * kSteady.lag);
  }

  // Nothing past the end of the subject's track.
  std::optional<BoomSite> foresee(const BoomSite& now, const Shot& shot, const Moment& moment,
                                  Seconds ahead) {
    const std::optional<Subject> subject = moment.future->at(ahead, cursor_);
    if (!subject) {
      return std::nullopt;
    }
    // The arm goes on turning for a while. If it hangs on the subject's heading, it ends up there.
    Radians turn = yaw_rate_.velocity() * ahead / (1 + ahead);
    if (shot.heading) {
      // With foresight, a rig starts to turn about this long before its subject does.
      constexpr Seconds kEarly = 0.5;
      const Subject later =
          moment.future->at(std::min(ahead + kEarly, moment.reach), cursor_).value_or(*subject);
      const Radians to_heading = nearest_turn(later.target.heading - *shot.heading, turn);
      turn += (to_heading - turn) * ramp_between(0, Outlook::kLongest, ahead);
    }
    const Vec3 arm = yaw_rotation(turn) * now.arm;
    const Solids solids = moment.solids(ahead);
    const Anchor anchor = anchor_of(solids, moment.subject, subject->pivot, arm);
    return BoomSite{solids, anchor, anchor.point, arm};
  }

  [[nodiscard]] FreeShare free_share(const BoomSite& site, const Swing::Turn& turn,
                                     double camera) const {
    return scout_.free_share(site.solids, site.anchor, site.hub + swing_.turned(site.arm, turn),
                             camera);
  }

  // A boom from the chest is judged from the feet too. They are hidden first, so at the top of the
  // stairs the camera starts to rise before the steps can bring it in.
  [[nodiscard]] FreeShare swing_room(const BoomSite& site, const Swing::Turn& turn) const {
    FreeShare free = free_share(site, turn, 1);
    if (site.anchor.rise > 0) {
      BoomSite low = site;
      low.anchor.point -= kUp * site.anchor.rise;
      const double share = std::min(free.of_walls, free_share(low, turn, 1).of_walls);
      free = {share, std::min(free.of_all, share)};
    }
    return free;
  }

  [[nodiscard]] bool is_open(const BoomSite& site) const {
    return free_share(site, Swing::Turn(0), 1).of_all == 1;
  }

  // The share of the boom below which the camera is too close for comfort.
  static double roomy_share(const Vec3& arm) {
    constexpr Metres kClose = 2.5;
    return std::clamp(kClose / length_of(arm), 0.5, 1.0);
  }

  Vec3 swing_boom(const BoomSite& site, const Shot& shot, const Moment& moment) {
    const bool minds_narrow =
        moment.restart || hidden_for_ > settings_.patience || !swing_.is_straight();
    const auto comfort_of = [&](const Swing::Turn& turn) {
      const FreeShare now = swing_room(site, turn);
      const std::optional<BoomSite> later =
          moment.future != nullptr ? foresee(site, shot, moment, std::min(moment.reach, 0.8))
                                   : std::nullopt;
      // Feet come and go behind each step, so a dip could win by the luck of when it was tried.
      if (site.anchor.rise > 0 && turn.y < 0 && is_open(site) && is_open(later.value_or(site))) {
        return 0.0;
      }
      const FreeShare then = later ? swing_room(*later, turn) : now;
      const bool stays_hidden = now.of_all < now.of_walls && then.of_all < then.of_walls;
      const double share = std::min(now.of_walls, then.of_walls);
      // Going round a pillar is better than coming in past it, however much room that leaves.
      return std::sqrt(std::min(share / roomy_share(site.arm), 1.0)) *
             (minds_narrow && stays_hidden ? 0.6 : 1);
    };
    if (moment.restart) {
      swing_.restart(comfort_of);
    } else {
      const bool cramped = wanted_ < roomy_share(site.arm) || site.anchor.rise > 0;
      swing_.step(moment.brisk_dt(), cramped || minds_narrow, comfort_of);
    }
    return swing_.turned(site.arm, swing_.turn());
  }

  // The share that is free now. What is narrow counts once a swing has had its chance.
  double free_now(const BoomSite& site, const Vec3& arm, const Moment& moment) {
    const FreeShare free = scout_.free_share(site.solids, site.anchor, site.hub + arm,
                                             moment.restart ? 1 : reel_.share());
    constexpr Seconds kSwingTime = 1.2;
    const bool hidden = free.of_all < free.of_walls;
    hidden_for_ = hidden && !moment.restart ? hidden_for_ + moment.brisk_dt() : 0;
    constexpr Seconds kChoosingTime = 0.3;
    return hidden_for_ > settings_.patience + (swing_.is_moving() ? kSwingTime : kChoosingTime)
               ? free.of_all
               : free.of_walls;
  }

  double free_soon(const BoomSite& site, const Shot& shot, const Moment& moment, double rate) {
    const bool was_foreseeing = std::exchange(foreseeing_, moment.future != nullptr);
    if (!foreseeing_) {
      return 1;
    }
    const auto share_at = [&](Seconds ahead) {
      const std::optional<BoomSite> later = foresee(site, shot, moment, ahead);
      if (!later) {
        return 1.0;
      }
      // The last stretch is quick to cover, so it waits until the wall is certain.
      constexpr Metres kLastStretch = 1.5;
      return std::max(free_share(*later, swing_.turn_after(ahead), reel_.share()).of_walls,
                      ramp_between(0.2, 0.7, ahead) * kLastStretch / length_of(site.arm));
    };
    const bool turned = std::exchange(backwards_, moment.backwards) != moment.backwards;
    const Seconds onward = moment.backwards ? -moment.time : moment.time;
    // In a freeze the user can still turn the boom, so its samples still go stale.
    outlook_.step(onward, moment.off_pace ? moment.brisk_dt() : moment.dt, moment.reach,
                  moment.restart || !was_foreseeing || turned, share_at);
    return outlook_.share(onward, rate, 2 * Reel::kLag);
  }

  void reel_boom(const BoomSite& site, const Vec3& arm, const Shot& shot, const Moment& moment) {
    const double rate = 0.75 * speed_for(arm) / length_of(arm);
    const double free = free_now(site, arm, moment);
    wanted_ = std::min(free, free_soon(site, shot, moment, rate));
    const Vec3 last_arm = std::exchange(last_arm_, arm);
    if (moment.restart) {
      reel_.reset(wanted_);
      return;
    }
    reel_.step(wanted_, rate, settings_.ease_out, moment.brisk_dt());
    const double share = reel_.share();
    const double velocity = reel_.velocity();
    reel_.stop_at(free);
    if (const double drop = reel_.share() - share; drop < 0) {
      const Vec3 swinging = limit_length(per_second(arm - last_arm, moment), speed_for(arm));
      pursuit_.absorb(arm * drop, (swinging * drop) + (arm * (reel_.velocity() - velocity)));
    }
  }

  // A camera that has to come in very close goes up over its subject's head, and not into it.
  Metres crane_up(const BoomSite& site, const Vec3& tip, const Moment& moment) {
    constexpr Metres kHighest = 0.8;
    const double closeness = 1 - ramp_between(0, 2 * kHighest, glm::distance(tip, site.hub));
    Metres height = settings_.rise > 0 ? kHighest * closeness * (1 - reel_.share()) : 0;
    if (height > 0) {
      const Vec3 base = site.anchor.point + (tip - site.hub);
      const Metres radius = site.anchor.radius * 0.9;
      height *= site.solids.sweep(base, base + (kUp * height), radius).value_or(Hit{1}).fraction;
    }
    return crane_.follow(height, Smoothing{.lag = 0.2}.over(moment.brisk_dt(), moment.restart));
  }

  // False if the camera could not travel there.
  bool pursue(const Solids& solids, const Pursuit::Step& step, Metres rig_step, bool restart) {
    if (!restart && step.dt > 0 && (pursuit_.follow(solids, step) || !may_cut_)) {
      return true;
    }
    // With no time passing, the settings have changed, and the transition hides the move.
    constexpr Metres kNudge = 0.5;
    if (!restart && step.dt == 0 && rig_step < kNudge) {
      pursuit_.shift(solids, step);
    } else {
      pursuit_.restart(solids, step);
    }
    return restart || step.dt == 0;
  }

  Scout scout_;
  AvoidSettings settings_;
  bool may_cut_ = true;  // A director makes its own cuts.

  bool running_ = false;
  bool foreseeing_ = false;
  bool backwards_ = false;
  Follower<Vec3> steady_;
  Smoother<Vec3> lift_;         // From the pivot to the nearest point with room.
  Smoother<Metres> rise_;       // From there up to the anchor.
  Smoother<Radians> yaw_rate_;  // Of the arm. Only its velocity is used.
  Swing swing_;
  Outlook outlook_;
  Reel reel_;
  Smoother<Metres> crane_;
  Pursuit pursuit_;
  double wanted_ = 1;       // The share of the boom, as of the last step.
  Seconds hidden_for_ = 0;  // By something narrow.
  Vec3 last_wanted_{};
  Vec3 last_arm_{};
  Track::Cursor cursor_;
};

}  // namespace

void move_keeping_in_frame(Shot& shot, const Vec3& position, const Vec3& point) {
  if (position == shot.position) {
    return;
  }
  const Vec3 before = point - std::exchange(shot.position, position);
  const Metres distance = glm::length(before);
  if (distance <= kShortestBoom) {
    return;
  }
  // From close by, the direction to the point whips about, so the old one takes over.
  constexpr Metres kTooClose = 0.5;
  const Vec3 after = point - position;
  const Metres shortfall = std::max(std::min(kTooClose, distance) - glm::length(after), 0.0);
  const Vec3 direction = after + (before * (2 * shortfall / distance));
  if (glm::length(direction) > kShortestBoom) {
    const Quat back = glm::conjugate(shot.orientation);
    shot.orientation =
        turn_ray_to(shot.orientation, back * before / distance, glm::normalize(direction));
    shot.mount = glm::normalize(shot.orientation * back * shot.mount);
  }
  shot.focus_distance *= glm::length(after) / distance;
}

std::unique_ptr<Stage> make_avoid_stage() {
  return std::make_unique<AvoidStage>();
}

}  // namespace camrig
