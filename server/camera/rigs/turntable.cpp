#include "camera/parts/arm.h"
#include "camera/parts/trail.h"
#include "camera/rigs/rigs.h"

namespace camrig {
namespace {

// Circles the subject at a steady rate. The whole table tilts with its axis, so the picture never
// flips, even when the circle passes overhead.
class Turntable final : public Cloneable<Rig, Turntable> {
 public:
  void configure(ParamReader& params) override {
    distance_ = params.number({
        .name = "distance",
        .unit = Unit::Length,
        .fallback = 10,
        .range = {0.001, kFar},
        .usual = {1, 30},
        .help = "From the point of interest.",
    });
    const Radians azimuth = params.number({
        .name = "azimuth",
        .unit = Unit::Yaw,
        .fallback = 0,
        .range = kAnyYaw,
        .usual = kHalfTurns,
        .help = "Where on the circle it starts.",
    });
    elevation_ = params.number({
        .name = "elevation",
        .unit = Unit::Angle,
        .fallback = 20,
        .range = kAnyPitch,
        .help = "Of the camera above the table.",
    });
    spin_ = params.number({
        .name = "spin",
        .unit = Unit::YawRate,
        .fallback = 20,
        .range = {-3600, 3600},
        .usual = {-90, 90},
        .help = "About the axis, in the frame's handedness.",
    });
    axis_ = params.direction({
        .name = "axis",
        .fallback = kUp,
        .help = "In world axes. Its upper end is the top of the picture.",
    });
    trail_.configure(params);

    if (axis_.y < 0) {
      axis_ = -axis_;
      spin_ = -spin_;
    }
    table_ = rotation_between(kUp, axis_, kRight);
    if (!std::exchange(configured_, true) || params.sets("azimuth")) {
      azimuth_ = azimuth;
    }
  }

  Shot step(const Moment& moment) override {
    azimuth_ = nearest_turn(azimuth_ + (spin_ * moment.own_dt()), 0);
    const Vec3 pivot = trail_.follow_subject(moment);
    const Quat rotation = table_ * Arm::rotation(azimuth_, elevation_);
    return arm_.film(Arm::place(pivot, rotation, distance_, axis_), trail_.aim_point(moment),
                     moment);
  }

  void keep(Archive& archive) override { archive.keep(trail_, azimuth_, arm_); }

 private:
  Metres distance_ = 0;
  Radians elevation_ = 0;
  double spin_ = 0;
  Vec3 axis_ = kUp;
  Quat table_ = kUnrotated;
  bool configured_ = false;
  Radians azimuth_ = 0;
  Trail trail_;
  Arm arm_;
};

}  // namespace

RigType turntable_rig() {
  return {
      .kind = {.name = "turntable", .summary = "Circles a target or a point at a steady rate."},
      .make = make_rig<Turntable>,
      .needs_target = false,
      .circles = true,
  };
}

}  // namespace camrig
