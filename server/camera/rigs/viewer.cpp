#include <algorithm>

#include "camera/parts/arm.h"
#include "camera/parts/orbiter.h"
#include "camera/parts/trail.h"
#include "camera/rigs/rigs.h"
#include "math/bounds.h"

namespace camrig {
namespace {

// The distance from which a sphere just touches the nearer edges of the picture.
Metres distance_to_fit(Metres radius, const Lens& lens) {
  const double slope = half_height(lens.fov_degrees) * std::min(lens.aspect, 1.0);
  return radius * std::sqrt(1 + (slope * slope)) / slope;
}

// The model viewer: drag to orbit, zoom, and pan the centre away from the subject.
class Viewer final : public Cloneable<Rig, Viewer> {
 public:
  void configure(ParamReader& params) override {
    orbiter_.configure(params, {
                                   .distance = 10,
                                   .elevation = 20,
                                   .look_lag = 0.1,
                                   .azimuth_help = "The yaw of the view, in world axes.",
                                   .distance_excludes = "fit_radius",
                               });
    fit_radius_ = params.optional_number({
        .name = "fit_radius",
        .unit = Unit::Length,
        .range = {0.001, kFar},
        .usual = {0.5, 20},
        .help = "In place of distance: the radius of a sphere that just fills the picture.",
        .excludes = "distance",
    });
    trail_.configure(params);

    if (params.sets("target") || params.sets("targets") || params.sets("pivot") ||
        params.sets("fit_radius")) {
      pan_goal_ = Vec3(0);
      pan_.reset(pan_goal_);
    }
  }

  Shot step(const Moment& moment) override {
    orbiter_.inherit_view(moment);
    const Orbiter::Reach reach = orbiter_.step(
        moment,
        fit_radius_ ? std::optional(distance_to_fit(*fit_radius_, moment.lens)) : std::nullopt);
    const Quat rotation = Arm::rotation(reach.azimuth, reach.elevation);
    if (moment.controls.pan != Vec2(0)) {
      const Metres picture_height = 2 * reach.length * half_height(moment.lens.fov_degrees);
      const Vec3 across{moment.controls.pan * picture_height, 0};
      pan_goal_ = keep_in_world(pan_goal_ + (rotation * across));
    }
    const Vec3 pan = pan_.follow(pan_goal_, orbiter_.look().over(moment));
    const Vec3 pivot = trail_.follow_subject(moment);
    return arm_.film(Arm::place(pivot + pan, rotation, reach.length),
                     trail_.aim_point(moment) + pan, moment);
  }

  void keep(Archive& archive) override { archive.keep(trail_, orbiter_, pan_goal_, pan_, arm_); }

 private:
  std::optional<Metres> fit_radius_;
  Vec3 pan_goal_{};
  Smoother<Vec3> pan_;
  Orbiter orbiter_;
  Trail trail_;
  Arm arm_;
};

}  // namespace

RigType viewer_rig() {
  return {
      .kind = {.name = "viewer",
               .summary = "Inspects a target or a point: drag to orbit, zoom and pan.",
               .inputs = {"look", "zoom", "pan"}},
      .make = make_rig<Viewer>,
      .needs_target = false,
  };
}

}  // namespace camrig
