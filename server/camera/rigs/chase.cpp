#include "camera/parts/arm.h"
#include "camera/parts/trail.h"
#include "camera/rigs/rigs.h"

namespace camrig {
namespace {

// Trails behind the subject. Only its heading is taken, so the horizon stays level when it banks.
class Chase final : public Cloneable<Rig, Chase> {
 public:
  void configure(ParamReader& params) override {
    const Metres distance = params.number({
        .name = "distance",
        .unit = Unit::Length,
        .fallback = 6,
        .range = {0, kFar},
        .usual = {1, 30},
        .help = "Behind the point of interest, along the ground.",
    });
    const Metres height = params.number({
        .name = "height",
        .unit = Unit::Length,
        .fallback = 2,
        .range = kAnyOffset,
        .usual = {0, 15},
        .help = "Above the point of interest.",
    });
    trail_.configure(params);

    behind_ = {0, height, distance};
    tilt_ = pitch_rotation(pitch_of(-behind_));
  }

  Shot step(const Moment& moment) override {
    const SmoothingStep& step = trail_.over(moment);
    const Vec3 pivot = trail_.follow_subject(moment);
    const Radians heading = heading_.follow(moment, step, kHeadingOf);
    const Quat turn = yaw_rotation(heading);
    Shot shot = arm_.film({pivot, turn * behind_, turn * tilt_}, trail_.aim_point(moment), moment);
    shot.heading = heading;
    return shot;
  }

  void keep(Archive& archive) override { archive.keep(trail_, heading_, arm_); }

 private:
  Vec3 behind_{};
  Quat tilt_ = kUnrotated;
  Trail trail_;
  Follower<Radians> heading_;
  Arm arm_;
};

}  // namespace

RigType chase_rig() {
  return {
      .kind = {.name = "chase",
               .summary = "Stays behind the target's heading, with a level horizon."},
      .make = make_rig<Chase>,
  };
}

}  // namespace camrig
