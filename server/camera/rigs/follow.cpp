#include "camera/parts/arm.h"
#include "camera/parts/trail.h"
#include "camera/rigs/rigs.h"

namespace camrig {
namespace {

// Stays at a world-axis offset from the subject, whichever way the subject faces.
class Follow final : public Cloneable<Rig, Follow> {
 public:
  void configure(ParamReader& params) override {
    offset_ = params.vector({
        .name = "offset",
        .unit = Unit::Length,
        .fallback = Vec3{0, 5, 10},
        .range = kAnyOffset,
        .usual = {-30, 30},
        .help = "From the point of interest to the camera, in world axes.",
    });
    look_at_target_ = params.flag({
        .name = "look_at_target",
        .fallback = true,
        .help = "Turns to keep the subject in the middle. If false, the rotation is fixed.",
    });
    const std::optional<Radians> yaw = params.optional_number({
        .name = "yaw",
        .unit = Unit::Yaw,
        .range = kAnyYaw,
        .usual = kHalfTurns,
        .help = "Of the fixed rotation, and of the top of the picture in a view from straight "
                "above. If not set, back along the offset.",
    });
    const std::optional<Radians> pitch = params.optional_number({
        .name = "pitch",
        .unit = Unit::Angle,
        .range = kAnyPitch,
        .help = "Of the fixed rotation. If not set, back along the offset.",
    });
    trail_.configure(params);

    const Radians arm_yaw = yaw_of(-offset_).value_or(yaw.value_or(0));
    arm_rotation_ = yaw_pitch_roll(arm_yaw, pitch_of(-offset_));
    fixed_rotation_ = yaw_pitch_roll(yaw.value_or(arm_yaw), pitch.value_or(pitch_of(-offset_)));
  }

  Shot step(const Moment& moment) override {
    const Vec3 pivot = trail_.follow_subject(moment);
    if (!look_at_target_) {
      return {pivot + offset_, fixed_rotation_, glm::length(offset_)};
    }
    return arm_.film({pivot, offset_, arm_rotation_}, trail_.aim_point(moment), moment);
  }

  void keep(Archive& archive) override { archive.keep(trail_, arm_); }

 private:
  Vec3 offset_{};
  bool look_at_target_ = true;
  Quat arm_rotation_ = kUnrotated;
  Quat fixed_rotation_ = kUnrotated;
  Trail trail_;
  Arm arm_;
};

}  // namespace

RigType follow_rig() {
  return {
      .kind = {.name = "follow",
               .summary = "Keeps a fixed offset from the target: overhead and diagonal views."},
      .make = make_rig<Follow>,
  };
}

}  // namespace camrig
