#include <algorithm>
#include <string>

#include <glm/common.hpp>

#include "camera/parts/trail.h"
#include "camera/rigs/rigs.h"

namespace camrig {
namespace {

enum class Gaze : std::uint8_t { At, Along };

// A character's head that follows a camera. Its angles are relative to the body and never wrap, so
// it can only ever turn through the front.
class Head final : public Cloneable<Rig, Head> {
 public:
  void configure(ParamReader& params) override {
    watch_ = params.camera({
        .name = "watch",
        .help = "The camera that the head follows.",
        .required = true,
    });
    gaze_ = params.choice<Gaze>({
        .name = "gaze",
        .help = "Looks at that camera, or along its view.",
        .choices = {"at", "along"},
    });
    configure_limits(params);
    configure_bone(params);
    smoothing_ = read_smoothing(params, kFollowingLag);
    const std::optional<double> max_rate = params.optional_number({
        .name = "max_rate",
        .unit = Unit::AngleRate,
        .range = {1, 36000},
        .usual = {30, 720},
        .help = "The fastest that the head turns on the body.",
    });
    max_rate_ = max_rate.value_or(kUnlimited);
  }

  Shot step(const Moment& moment) override {
    const Quat body = moment.subject.target.facing();
    const Vec2 eased = eased_goal(wanted_angles(moment, body), moment);
    const Vec2 smoothed = angles_.follow(glm::clamp(eased, -limits_, limits_),
                                         smoothing_.over(dt_of(moment), moment.restart), max_rate_);
    const Vec2 angles = glm::clamp(smoothed, -limits_, limits_);
    return {moment.subject.pivot_on_body(),
            body * yaw_pitch_roll(angles.x, angles.y) * bone_to_head_};
  }

  void keep(Archive& archive) override { archive.keep(engaged_, last_wanted_, handover_, angles_); }

  [[nodiscard]] std::string_view watched_camera() const override { return watch_; }

 private:
  // What it watches is moved by a user, even in a freeze.
  static Seconds dt_of(const Moment& moment) {
    return moment.off_pace ? moment.brisk_dt() : moment.dt;
  }

  void configure_limits(ParamReader& params) {
    limits_.x = params.number({
        .name = "yaw_limit",
        .unit = Unit::Angle,
        .fallback = 80,
        .range = {1, 170},
        .usual = {30, 120},
        .help = "To either side. Past it, the head returns to rest.",
    });
    limits_.y = params.number({
        .name = "pitch_limit",
        .unit = Unit::Angle,
        .fallback = 60,
        .range = {1, 85},
        .usual = {25, 80},
        .help = "Up or down. Past it, the head returns to rest.",
    });
    hysteresis_ = params.number({
        .name = "hysteresis",
        .unit = Unit::Angle,
        .fallback = 10,
        .range = {0, 80},
        .usual = {0, 20},
        .help = "How far inside the limits the camera must come before the head follows again.",
    });
    params.require(
        hysteresis_ < limits_.x && hysteresis_ < limits_.y, "hysteresis",
        fmt::format("({:g}) must be below yaw_limit and pitch_limit", to_degrees(hysteresis_)));
    ease_.lag = params.number({
        .name = "rest_smoothing",
        .unit = Unit::Time,
        .fallback = 0.2,
        .range = {0.05, 60},
        .usual = {0.1, 1},
        .help = "How gently the head leaves the camera for rest, and takes it up again.",
    });
  }

  void configure_bone(ParamReader& params) {
    const Vec3 forward = params.direction({
        .name = "bone_forward",
        .fallback = kForward,
        .help = "The axis of the head's bone that points out of the face.",
    });
    const Vec3 up = params.direction({
        .name = "bone_up",
        .fallback = kUp,
        .help = "The axis of the bone that points out of the top of the head.",
    });
    const std::optional<Quat> head_in_bone = look_rotation(forward, up);
    params.require(head_in_bone.has_value(), "bone_up", "must not be parallel to bone_forward");
    bone_to_head_ = glm::conjugate(head_in_bone.value_or(kUnrotated));
  }

  // The wanted angles while they are within the limits, or else rest, with the step between eased.
  Vec2 eased_goal(const std::optional<Vec2>& wanted, const Moment& moment) {
    const Vec2 reach = engaged_ || moment.restart ? limits_ : limits_ - hysteresis_;
    const auto excess = [&](const Vec2& angles) {
      return std::max(std::abs(angles.x) - reach.x, std::abs(angles.y) - reach.y);
    };
    const bool engaged = wanted && excess(*wanted) <= 0;
    Seconds easing_for = dt_of(moment);
    if (engaged != engaged_) {
      // Handing over at the instant of crossing makes it the same at any tick rate.
      Vec2 crossing = (engaged ? wanted : last_wanted_).value_or(Vec2(0));
      if (wanted && last_wanted_ && excess(*wanted) * excess(*last_wanted_) < 0) {
        const double fraction = excess(*last_wanted_) / (excess(*last_wanted_) - excess(*wanted));
        crossing = *last_wanted_ + ((*wanted - *last_wanted_) * fraction);
        handover_.fade(ease_.over(fraction * dt_of(moment)));
        easing_for = (1 - fraction) * dt_of(moment);
      }
      handover_.shift(engaged ? -crossing : crossing);
    }
    engaged_ = engaged;
    last_wanted_ = wanted;
    const Vec2 goal = engaged ? wanted.value_or(Vec2(0)) : Vec2(0);
    return goal + handover_.fade(ease_.over(easing_for, moment.restart));
  }

  // Yaw and pitch on the body, whatever the limits.
  [[nodiscard]] std::optional<Vec2> wanted_angles(const Moment& moment, const Quat& body) const {
    if (moment.watched == nullptr) {
      return std::nullopt;
    }
    const Vec3 towards = gaze_ == Gaze::At
                             ? moment.watched->position - moment.subject.pivot_on_body()
                             : moment.watched->facing() * kForward;
    // A camera inside the head, as in first person, is in no direction.
    constexpr Metres kInside = 1e-3;
    const Vec3 on_body = glm::conjugate(body) * towards;
    const std::optional<Radians> yaw = yaw_of(on_body);
    if (!yaw || glm::length(on_body) < kInside) {
      return std::nullopt;
    }
    return Vec2{*yaw, pitch_of(on_body)};
  }

  std::string watch_;
  Gaze gaze_ = Gaze::At;
  Vec2 limits_{};
  Radians hysteresis_ = 0;
  Quat bone_to_head_ = kUnrotated;
  Smoothing ease_;
  Smoothing smoothing_;
  double max_rate_ = kUnlimited;

  bool engaged_ = false;
  std::optional<Vec2> last_wanted_;
  Smoother<Vec2> handover_;  // What is left of the step between following and rest.
  Smoother<Vec2> angles_;
};

}  // namespace

RigType head_rig() {
  return {
      .kind = {.name = "head",
               .summary = "Turns a character's head to follow a camera, within the neck's limits."},
      .make = make_rig<Head>,
      .rides_target = true,
      .poses_bone = true,
  };
}

}  // namespace camrig
