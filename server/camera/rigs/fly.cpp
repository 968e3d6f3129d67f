#include <algorithm>

#include "camera/parts/aim.h"
#include "camera/parts/clearance.h"
#include "camera/parts/look.h"
#include "camera/parts/trail.h"
#include "camera/rigs/rigs.h"
#include "math/bounds.h"

namespace camrig {
namespace {

// Yaw, pitch and roll. Straight up or down, the roll is counted as yaw.
Vec3 angles_of(const Quat& view) {
  const Vec3 forward = view * kForward;
  const Radians yaw = yaw_of(forward).value_or(twist_of(view));
  const Radians pitch = pitch_of(forward);
  return {yaw, pitch, to_rotation_vector(glm::conjugate(yaw_pitch_roll(yaw, pitch)) * view).z};
}

// A free camera that moves along its own axes. With a target it stays turned to it.
class Fly final : public Cloneable<Rig, Fly> {
 public:
  void configure(ParamReader& params) override {
    const std::optional<Vec3> position = params.optional_vector({
        .name = "position",
        .unit = Unit::Length,
        .range = kAnyPosition,
        .usual = {-50, 50},
        .help = "Puts the camera here. If not set, it starts where the camera is, or else at the "
                "origin.",
    });
    if (params.sets("position") && position) {
      placing_.position = position;
    }
    const auto read_angle = [&](std::string_view name, Unit unit, Range range,
                                std::optional<Radians>& placed) {
      const std::optional<Radians> angle = params.optional_number(
          {.name = name, .unit = unit, .range = range, .help = "Sets this part of the view."});
      if (params.sets(name) && angle) {
        placed = angle;
      }
    };
    read_angle("yaw", Unit::Yaw, kAnyYaw, placing_.yaw);
    read_angle("pitch", Unit::Angle, kAnyPitch, placing_.pitch);
    read_angle("roll", Unit::Angle, kHalfTurns, placing_.roll);
    speed_ = params.number({
        .name = "speed",
        .unit = Unit::Speed,
        .fallback = 5,
        .range = {0, kFar},
        .usual = {0.5, 50},
        .help = "At full move input, in any direction.",
    });
    level_ = params.flag({
        .name = "keep_level",
        .fallback = true,
        .help = "Keeps the horizon level: roll is ignored, and pitch stops at the vertical. If "
                "false, the camera turns about its own axes and can loop.",
    });
    look_ = read_look(params);
    smoothing_ = read_smoothing(params, 0.15);
    max_speed_ = read_max_speed(params);
    configured_ = true;
  }

  Shot step(const Moment& moment) override {
    if (std::exchange(configured_, false)) {
      place(moment);
    }
    // The user flies in room time, whatever the playhead does.
    const SmoothingStep step = smoothing_.over(moment.input_dt, moment.restart);
    const Vec3 held = limit_length(moment.controls.move, 1);
    const Vec3 stride =
        Vec3{held.x, held.y, -held.z} * (std::min(speed_, max_speed_) * moment.input_dt);
    const Vec3 turn = smoothed_turn(moment);
    if (moment.subject.has_target) {
      return circle_subject(stride, step, moment);
    }

    // Moving along the view at mid-tick makes a curved flight the same at any tick rate.
    const Quat halfway = turned(view_, turn / 2.0);
    view_ = turned(view_, turn);
    fly_to(goal_ + (halfway * stride), moment);
    return {.position = position_.follow(goal_, step, max_speed_),
            .orientation = view_,
            .mount = view_};
  }

  void keep(Archive& archive) override {
    archive.keep(placing_.position, placing_.yaw, placing_.pitch, placing_.roll, configured_, goal_,
                 last_subject_, view_, turned_, position_);
  }

 private:
  // Parts of the pose that have been set outright since the last step.
  struct Placing {
    std::optional<Vec3> position;
    std::optional<Radians> yaw, pitch, roll;
  };

  void place(const Moment& moment) {
    if (moment.new_rig) {
      goal_ = moment.shown->position;
      view_ = moment.shown->orientation;
    }
    const Placing placing = std::exchange(placing_, {});
    if (placing.position) {
      goal_ = *placing.position;
      position_.reset(goal_);
    }
    if (level_ || placing.yaw || placing.pitch || placing.roll) {
      const Vec3 was = angles_of(view_);
      view_ = yaw_pitch_roll(placing.yaw.value_or(was.x), placing.pitch.value_or(was.y),
                             level_ ? 0 : placing.roll.value_or(was.z));
    }
  }

  // The goal itself stops at walls. If it went on, the camera would be cut through to it.
  void fly_to(const Vec3& place, const Moment& moment) {
    const Vec3 next = keep_in_world(place);
    const Lens& lens = moment.lens;
    const bool collides = lens.clearance && next != goal_ && !moment.room.scenery.empty();
    goal_ = collides
                ? slide(moment.solids(), goal_, next, body_radius(lens, lens.fov_degrees)).point
                : next;
  }

  // Smoothing the input, and not the view, cannot take a fast turn the wrong way round.
  Vec3 smoothed_turn(const Moment& moment) {
    const Vec3 before = turned_.value();
    const Vec3 total = turned_.goal() + look_.turn(moment.controls);
    return turned_.follow(total, look_.over(moment)) - before;
  }

  [[nodiscard]] Quat turned(const Quat& view, const Vec3& turn) const {
    if (turn == Vec3(0)) {
      return view;
    }
    if (!level_) {
      return glm::normalize(view * from_rotation_vector({turn.y, turn.x, turn.z}));
    }
    const Radians pitch = std::clamp(pitch_of(view * kForward) + turn.y, -kPi / 2, kPi / 2);
    return yaw_pitch_roll(twist_of(view) + turn.x, pitch);
  }

  Shot circle_subject(const Vec3& stride, const SmoothingStep& step, const Moment& moment) {
    const Vec3& subject = moment.subject.pivot;
    if (stride != Vec3(0)) {
      const Vec3 at_mid_tick = moment.restart ? subject : (subject + last_subject_) / 2.0;
      const Vec3 away = goal_ - at_mid_tick;
      fly_to(at_mid_tick + circled(away, stride, circled(away, stride / 2.0, away)), moment);
    }
    last_subject_ = subject;
    const Vec3 position = position_.follow(goal_, step, max_speed_);
    view_ = aim(view_, subject - position, kUp, moment);
    return {position, view_, glm::distance(subject, position)};
  }

  // Forward closes in, and sideways goes round at the same distance, by the axes at `axes_from`.
  [[nodiscard]] Vec3 circled(const Vec3& away, const Vec3& stride, const Vec3& axes_from) const {
    constexpr Metres kClosest = 0.25;
    const Metres distance = glm::length(away);
    if (distance == 0) {
      return view_ * stride;
    }
    const Metres wanted = std::max(distance + stride.z, std::min(distance, kClosest));
    const Quat axes = look_rotation(-glm::normalize(axes_from), kUp).value_or(view_);
    const Vec3 across = axes * Vec3{stride.x, stride.y, 0};
    const Metres radius = std::max((distance + wanted) / 2, kClosest);
    return glm::normalize((away / distance) + (across / radius)) * wanted;
  }

  double speed_ = 0;
  bool level_ = true;
  Smoothing smoothing_;
  double max_speed_ = kUnlimited;
  LookSettings look_;
  Placing placing_;
  bool configured_ = false;

  Vec3 goal_{};
  Vec3 last_subject_{};
  Quat view_ = kUnrotated;
  Smoother<Vec3> turned_;  // Running totals of yaw, pitch and roll.
  Smoother<Vec3> position_;
};

}  // namespace

RigType fly_rig() {
  return {
      .kind = {.name = "fly",
               .summary = "Flies freely along its own axes. Given a target, it stays turned to it.",
               .inputs = {"look", "roll", "move"}},
      .make = make_rig<Fly>,
      .needs_target = false,
      .placed = true,
  };
}

}  // namespace camrig
