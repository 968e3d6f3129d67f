#include <algorithm>
#include <cmath>
#include <utility>

#include <glm/common.hpp>

#include "camera/parts/follower.h"
#include "camera/parts/picture.h"
#include "camera/stages/aim_settings.h"
#include "camera/stages/framing.h"
#include "math/ramp.h"

namespace camrig {
namespace {

// The pan and tilt of a direction, from the shot's mount. The pan is not wrapped.
using Bearing = Vec2;

// Nothing up to `dead` either way. From twice that on it rises as `value` does, with no corner.
double beyond(double value, double dead) {
  const double excess = std::max(std::abs(value) - dead, 0.0);
  return std::copysign(excess < dead ? excess * excess / (2 * dead) : excess - (dead / 2), value);
}

// The geometry of one step: the rig's shot, and the views that can be turned from it.
struct Aiming {
  const Shot& shot;
  const AimSettings& settings;
  Picture picture;
  bool stands_still;

  // From where the camera is. For a subject at that very spot, along `otherwise`.
  [[nodiscard]] Vec3 direction_to(const Subject& subject, const Vec3& otherwise) const {
    constexpr Metres kNoDistance = 1e-6;
    const Vec3 offset = subject.pivot - shot.position;
    const Metres distance = glm::length(offset);
    return distance > kNoDistance ? offset / distance : otherwise;
  }

  [[nodiscard]] Bearing bearing_of(const Vec3& direction, const Bearing& near) const {
    const Vec3 mounted = glm::conjugate(shot.mount) * direction;
    return {nearest_turn(yaw_of(mounted).value_or(near.x), near.x), pitch_of(mounted)};
  }

  [[nodiscard]] Quat facing(const Bearing& bearing) const {
    return shot.mount * yaw_pitch_roll(bearing.x, bearing.y);
  }

  // The view along `bearing`, with the rig's own roll.
  [[nodiscard]] Quat centred_on(const Bearing& bearing) const {
    return stands_still ? facing(bearing)
                        : turn_ray_to(shot.orientation, kForward, facing(bearing) * kForward);
  }

  // Turns a view so that what was in its middle is at `place`.
  [[nodiscard]] Quat placed(const Quat& centred, const Vec2& place) const {
    return place == Vec2(0) ? centred : turn_aside(centred, picture.ray(place));
  }

  // From the subject's wanted place, on the picture of `view`.
  [[nodiscard]] Vec2 offset_of(const Vec3& direction, const Quat& view) const {
    return picture.place_of(glm::conjugate(view) * direction) - settings.place;
  }

  // The least change to `held` that has `direction` in the dead zone.
  [[nodiscard]] Bearing dragged(const Bearing& held, const Vec3& direction) const {
    if (settings.dead_zone == Vec2(0)) {
      return bearing_of(direction, held);
    }
    const Quat view = placed(centred_on(held), settings.place);
    const Vec2 offset = offset_of(direction, view);
    const Vec2 allowed = glm::clamp(offset, -settings.dead_zone, settings.dead_zone);
    if (allowed == offset) {
      return held;
    }
    const Quat turned = turn_ray_to(view, picture.ray(settings.place + allowed), direction);
    return bearing_of(turned * picture.ray(settings.place), held);
  }

  // How fast the subject would cross a still `view`, in pictures a second.
  [[nodiscard]] Vec2 crossing(const Quat& view, const Vec3& sweep) const {
    return Vec2(glm::conjugate(view) * sweep) / picture.size();
  }

  // How far ahead of the subject to aim. A stroll within the dead zone moves nothing, and however
  // fast the subject, it is not led far.
  [[nodiscard]] Vec2 lead_room(const Quat& view, const Vec3& sweep) const {
    constexpr double kFree = 0.1;
    constexpr double kMost = 0.2;
    const Vec2 room = crossing(view, sweep) * settings.lead;
    return {cushioned(beyond(room.x, settings.dead_zone.x), kFree, kMost),
            cushioned(beyond(room.y, settings.dead_zone.y), kFree, kMost)};
  }

  // Shorter for a fast subject, which the full lag would press against the edge ahead of it.
  [[nodiscard]] Seconds lag_at(const Vec3& sweep) const {
    constexpr double kFree = 0.15;
    constexpr double kMost = 0.25;
    const double speed = glm::length(crossing(shot.orientation, sweep));
    const double trail = speed * settings.lag;
    return trail > kFree ? cushioned(trail, kFree, kMost) / speed : settings.lag;
  }

  // From the subject's place to the edges of the limit zone, on the sides that `offset` points to.
  [[nodiscard]] Vec2 limit_towards(const Vec2& offset) const {
    const Vec2 side{std::copysign(1.0, offset.x), std::copysign(1.0, offset.y)};
    return glm::min(settings.limit, 0.5 - (side * settings.place));
  }

  // Turns `view` as far as it must to have `direction` in the limit zone. The outer half of the
  // zone already turns it a little, so that it gathers speed and is not yanked.
  [[nodiscard]] Quat limited(const Quat& view, const Vec3& direction) const {
    const Vec2 offset = offset_of(direction, view);
    const Vec2 limit = limit_towards(offset);
    const Vec2 free = glm::clamp(settings.dead_zone, limit / 2.0, limit);
    const Vec2 allowed{cushioned(offset.x, free.x, limit.x), cushioned(offset.y, free.y, limit.y)};
    if (allowed == offset) {
      return view;
    }
    // Behind the view neither edge is the nearer, so the subject eases from one to the other.
    const double sidedness = ramp_between(-1, 0, glm::dot(view * kForward, direction));
    return turn_ray_to(view, picture.ray(settings.place + (allowed * sidedness)), direction);
  }
};

// Puts what the rig looks at in its place on the picture, and keeps the real subject within limits.
// Only the bearing from the rig's mount is damped, so the rig's own swing is never held back. Lead
// room and the limits are laid over that.
class AimStage final : public Cloneable<Stage, AimStage> {
 public:
  Need configure(ParamReader& params, const RigType& type) override {
    if (!frames_subject(type)) {
      return Need::Never;
    }
    stands_still_ = type.stands_still;
    settings_ = read_aim(params, type.framing);
    return settings_ == AimSettings() ? Need::Never : Need::Always;
  }

  void apply(Shot& shot, const Moment& moment) override {
    const Aiming aiming{shot, settings_, {shot.fov_degrees, moment.lens.aspect}, stands_still_};
    const Vec3 sweep = follow_sweep(shot, moment);
    const Quat centred = aiming.centred_on(follow_bearing(aiming, sweep, moment));
    const Quat view = aiming.placed(centred, settings_.place - aiming.lead_room(centred, sweep));
    shot.orientation = within_limits(aiming, view, moment);
    swivel_ = glm::normalize(glm::conjugate(shot.mount) * shot.orientation);
  }

  void keep(Archive& archive) override { archive.keep(leading_, bearing_, pace_, swivel_); }

 private:
  // The subject's velocity over its distance, for lead room. Without that it is zero.
  Vec3 follow_sweep(const Shot& shot, const Moment& moment) {
    // A feed's own velocity jumps at every sample, and a ball's at every kick.
    constexpr Seconds kPaceLag = 0.5;
    constexpr Metres kClosest = 0.01;

    const bool was_leading = std::exchange(leading_, settings_.lead > 0);
    if (!leading_) {
      return {};
    }
    Moment own = moment;
    own.restart = moment.restart || !was_leading;
    own.backwards = false;  // If the pace turned round at once, the lead room would jump.
    const Easing easing(own, kPaceLag, true);
    pace_.follow(easing.moment, easing.step, kPivotOf);
    // A new camera starts at rest. After a cut, a running one has the lead room that it will keep.
    if (own.restart && own.shown != nullptr && own.future == nullptr) {
      pace_.smoother().reset_trailing(own.subject.pivot, own.subject.target.velocity, kPaceLag);
    }
    return pace_.smoother().velocity() /
           std::max(glm::distance(moment.subject.pivot, shot.position), kClosest);
  }

  Bearing follow_bearing(const Aiming& aiming, const Vec3& sweep, const Moment& moment) {
    const Vec3 forward = aiming.shot.orientation * kForward;
    if (moment.restart) {
      bearing_.start_from(aiming.bearing_of(forward, {}));
    }
    const auto goal_of = [&](const Subject& subject, const Bearing& held) {
      return aiming.dragged(held, stands_still_
                                      ? aiming.direction_to(subject, aiming.facing(held) * kForward)
                                      : forward);
    };
    const bool foresees = stands_still_ && moment.future != nullptr;
    const Easing easing(moment, foresees ? settings_.lag : aiming.lag_at(sweep), stands_still_);
    Smoother<Bearing>& smoother = bearing_.smoother();
    bearing_.follow(easing.moment, easing.step, goal_of, settings_.max_rate);
    // A subject that circles too fast must not lap the pan, or it would have turns to unwind.
    constexpr Radians kMostBehind = to_radians(100);
    const Radians behind = bearing_.goal().x - smoother.value().x;
    smoother.shift({behind - std::clamp(behind, -kMostBehind, kMostBehind), 0});
    return smoother.value();
  }

  // The limit zone overrules the rate that was set. A last rate overrules both, without which a
  // subject that passes under or through the camera would flip the picture.
  [[nodiscard]] Quat within_limits(const Aiming& aiming, const Quat& wanted,
                                   const Moment& moment) const {
    constexpr double kFastestSwivel = to_radians(1080);
    const auto paced = [&](const Quat& view, double rate) {
      return moment.restart || moment.is_still()
                 ? view
                 : turn_view_towards(aiming.shot.mount * swivel_, view, rate * moment.brisk_dt());
    };
    if (!moment.subject.has_target || settings_.limit == Vec2(kUnlimited)) {
      return paced(wanted, std::min(settings_.max_rate, kFastestSwivel));
    }
    const Vec3 direction =
        aiming.direction_to(moment.subject, wanted * aiming.picture.ray(settings_.place));
    return paced(aiming.limited(wanted, direction), kFastestSwivel);
  }

  AimSettings settings_;
  bool stands_still_ = false;
  bool leading_ = false;
  Follower<Bearing> bearing_;
  Follower<Vec3> pace_;       // Only its velocity is used.
  Quat swivel_ = kUnrotated;  // The last view, from the mount.
};

}  // namespace

std::unique_ptr<Stage> make_aim_stage() {
  return std::make_unique<AimStage>();
}

}  // namespace camrig
