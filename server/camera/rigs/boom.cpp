#include <algorithm>

#include "camera/parts/arm.h"
#include "camera/parts/orbiter.h"
#include "camera/parts/trail.h"
#include "camera/rigs/rigs.h"

namespace camrig {
namespace {

// An arm mounted on the subject: the user swings it, and it turns as the subject turns.
class Boom final : public Cloneable<Rig, Boom> {
 public:
  void configure(ParamReader& params) override {
    orbiter_.configure(params, {
                                   .distance = 6,
                                   .elevation = 20,
                                   .elevation_limits = {-45, 90},
                                   .azimuth_help = "The arm's turn from behind the target.",
                               });
    recentre_after_ = params.optional_number({
        .name = "recentre_after",
        .unit = Unit::Time,
        .range = {0, 3600},
        .usual = {0.5, 5},
        .help = "After this long without look input, the arm returns to azimuth and elevation.",
    });
    recentring_.lag = params.number({
        .name = "recentre_smoothing",
        .unit = Unit::Time,
        .fallback = 0.5,
        .range = {0.05, 60},
        .usual = {0.2, 2},
        .help = "How gently it returns.",
    });
    trail_.configure(params);
  }

  Shot step(const Moment& moment) override {
    recentre_if_idle(moment);
    const SmoothingStep& step = trail_.over(moment);
    const Vec3 pivot = trail_.follow_subject(moment);
    const Radians heading = heading_.follow(moment, step, kHeadingOf);
    const Orbiter::Reach reach = orbiter_.step(moment);
    const Quat rotation = Arm::rotation(heading + reach.azimuth, reach.elevation);
    Shot shot =
        arm_.film(Arm::place(pivot, rotation, reach.length), trail_.aim_point(moment), moment);
    shot.heading = heading;
    return shot;
  }

  void keep(Archive& archive) override { archive.keep(trail_, heading_, orbiter_, arm_, idle_); }

 private:
  void recentre_if_idle(const Moment& moment) {
    const bool looking = moment.controls.yaw != 0 || moment.controls.pitch != 0;
    idle_ = looking ? 0 : idle_ + moment.input_dt;
    if (recentre_after_ && idle_ > *recentre_after_) {
      orbiter_.recentre(recentring_.over(std::min(moment.input_dt, idle_ - *recentre_after_)));
    }
  }

  std::optional<Seconds> recentre_after_;
  Smoothing recentring_;
  Seconds idle_ = 0;
  Orbiter orbiter_;
  Trail trail_;
  Follower<Radians> heading_;
  Arm arm_;
};

}  // namespace

RigType boom_rig() {
  return {
      .kind = {.name = "boom",
               .summary = "Rides an arm that turns with the target, and that the user can swing.",
               .inputs = {"look", "zoom"}},
      .make = make_rig<Boom>,
  };
}

}  // namespace camrig
