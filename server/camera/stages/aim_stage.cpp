#include <algorithm>
#include <cmath>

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

// `value` up to `free` either way. Beyond that it closes in on `limit`, with no corner.
double cushioned(double value, double free, double limit) {
  if (std::abs(value) <= free) {
    return value;
  }
  const double excess = std::abs(value) - free;
  const double room = limit - free;
  return std::copysign(free + (excess * room / glm::length(Vec2{excess, room})), value);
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
    const Quat centred = aiming.centred_on(follow_bearing(aiming, moment));
    Quat view = aiming.placed(centred, settings_.place);
    if (settings_.lead > 0) {
      view = aiming.placed(centred, settings_.place - lead_room(aiming, view, moment));
    }
    leading_ = settings_.lead > 0;
    shot.orientation = within_limits(aiming, view, moment);
    swivel_ = glm::normalize(glm::conjugate(shot.mount) * shot.orientation);
  }

  void hash(StateHash& hash) const override { hash.add(bearing_, bearing_.goal(), pace_, swivel_); }

 private:
  Bearing follow_bearing(const Aiming& aiming, const Moment& moment) {
    const Vec3 forward = aiming.shot.orientation * kForward;
    if (moment.restart) {
      bearing_.start_from(aiming.bearing_of(forward, {}));
    }
    const auto goal_of = [&](const Subject& subject, const Bearing& held) {
      return aiming.dragged(held, stands_still_
                                      ? aiming.direction_to(subject, aiming.facing(held) * kForward)
                                      : forward);
    };
    const Easing easing(moment, settings_.lag, stands_still_);
    Smoother<Bearing>& smoother = bearing_.smoother();
    bearing_.follow(easing.moment, easing.step, goal_of, settings_.max_rate);
    // A subject that circles too fast must not lap the pan, or it would have turns to unwind.
    constexpr Radians kMostBehind = to_radians(100);
    const Radians behind = bearing_.goal().x - smoother.value().x;
    smoother.shift({behind - std::clamp(behind, -kMostBehind, kMostBehind), 0});
    return smoother.value();
  }

  // How far ahead of the subject to aim, in shares of the picture of `view`.
  Vec2 lead_room(const Aiming& aiming, const Quat& view, const Moment& moment) {
    // A feed's own velocity jumps at every sample, and a ball's at every kick.
    constexpr Seconds kPaceLag = 0.5;
    // However fast the subject, it is not led out of the picture.
    constexpr double kFree = 0.15;
    constexpr double kMost = 0.3;
    constexpr Metres kClosest = 0.01;

    Moment own = moment;
    own.restart = moment.restart || !leading_;
    const Easing easing(own, kPaceLag, true);
    pace_.follow(easing.moment, easing.step, kPivotOf);
    if (own.restart && own.future == nullptr) {
      pace_.smoother().reset_trailing(own.subject.pivot, own.subject.target.velocity, kPaceLag);
    }
    const Vec2 ahead = glm::conjugate(view) * pace_.smoother().velocity() * settings_.lead;
    const Metres distance = glm::distance(moment.subject.pivot, aiming.shot.position);
    const Vec2 room = ahead / (aiming.picture.size() * std::max(distance, kClosest));
    // A stroll within the dead zone moves nothing.
    const auto along = [&](int axis) {
      const double dead = settings_.dead_zone[axis];
      return cushioned(room[axis], kFree, kMost) *
             ramp_between(dead, 2 * dead, std::abs(room[axis]));
    };
    return {along(0), along(1)};
  }

  // The limit zone overrules the rate that was set. A last rate overrules both, without which a
  // subject that passes under or through the camera would flip the picture.
  [[nodiscard]] Quat within_limits(const Aiming& aiming, const Quat& wanted,
                                   const Moment& moment) const {
    constexpr double kFastestSwivel = to_radians(1080);
    const auto paced = [&](const Quat& view, double rate) {
      return moment.restart || moment.input_dt == 0
                 ? view
                 : turn_view_towards(aiming.shot.mount * swivel_, view, rate * moment.input_dt);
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
