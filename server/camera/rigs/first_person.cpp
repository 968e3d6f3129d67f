#include "camera/parts/look.h"
#include "camera/parts/trail.h"
#include "camera/rigs/rigs.h"

namespace camrig {
namespace {

// Looks out from the subject, in world axes or, as from a cockpit, in the subject's own.
class FirstPerson final : public Cloneable<Rig, FirstPerson> {
 public:
  void configure(ParamReader& params) override {
    eye_ = params.vector({
        .name = "eye",
        .unit = Unit::Length,
        .fallback = Vec3{0, 1.6, 0},
        .range = kAnyOffset,
        .usual = {-3, 3},
        .help = "From the point of interest to the camera. It turns with the target.",
    });
    relative_ = params.flag({
        .name = "relative",
        .fallback = false,
        .help = "The view turns, pitches and banks with the target, as in a cockpit.",
    });
    yaw_.configure_yaw(params, {"yaw", "min_yaw", "max_yaw"}, "Of the view.");
    pitch_.configure_pitch(params, {"pitch", "min_pitch", "max_pitch"}, 0, {-89, 89},
                           "Of the view, above the horizon.");
    look_ = read_look(params);
    trail_.configure(params, 0);
  }

  Shot step(const Moment& moment) override {
    const SmoothingStep& step = trail_.over(moment);

    const Quat body = glm::normalize(body_.follow(moment, step, kFacingOf));
    const Radians heading = heading_.follow(moment, step, kHeadingOf);
    const Vec3 pivot = trail_.follow(moment, [&](const Subject& subject, const Vec3& /*near*/) {
      return relative_ ? subject.pivot_on_body() : subject.pivot;
    });

    if (moment.new_rig && !relative_) {
      yaw_.inherit(twist_of(moment.shown->orientation));
    }
    const SmoothingStep look_step = look_.over(moment);
    const Vec3 turn = look_.turn(moment.controls);
    const Quat view = yaw_pitch_roll(yaw_.turn(turn.x, look_step), pitch_.turn(turn.y, look_step));
    if (relative_) {
      return {pivot + (body * eye_), body * view};
    }
    return {pivot + (yaw_rotation(heading) * eye_), view};
  }

  void keep(Archive& archive) override { archive.keep(trail_, body_, heading_, yaw_, pitch_); }

 private:
  Vec3 eye_{};
  bool relative_ = false;
  LookSettings look_;
  ViewAngle yaw_;
  ViewAngle pitch_;
  Trail trail_;
  Follower<Quat> body_;
  Follower<Radians> heading_;
};

}  // namespace

RigType first_person_rig() {
  return {
      .kind = {.name = "first_person",
               .summary = "Looks out through the target's eyes, or from its cockpit.",
               .inputs = {"look"}},
      .make = make_rig<FirstPerson>,
      .rides_target = true,
  };
}

}  // namespace camrig
