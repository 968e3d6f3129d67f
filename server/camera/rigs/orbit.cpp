#include "camera/parts/arm.h"
#include "camera/parts/orbiter.h"
#include "camera/parts/trail.h"
#include "camera/rigs/rigs.h"

namespace camrig {
namespace {

// The free third-person camera. The angles are the user's, and the subject's turning leaves them
// be.
class Orbit final : public Cloneable<Rig, Orbit> {
 public:
  void configure(ParamReader& params) override {
    orbiter_.configure(params, {
                                   .distance = 6,
                                   .elevation = 20,
                                   .elevation_limits = {-10, 60},
                                   .azimuth_help = "The yaw of the view, in world axes.",
                               });
    trail_.configure(params);
  }

  Shot step(const Moment& moment) override {
    orbiter_.inherit_view(moment);
    const Vec3 pivot = trail_.follow_subject(moment);
    const Orbiter::Reach reach = orbiter_.step(moment);
    const Quat rotation = Arm::rotation(reach.azimuth, reach.elevation);
    return arm_.film(Arm::place(pivot, rotation, reach.length), trail_.aim_point(moment), moment);
  }

  void keep(Archive& archive) override { archive.keep(trail_, orbiter_, arm_); }

 private:
  Orbiter orbiter_;
  Trail trail_;
  Arm arm_;
};

}  // namespace

RigType orbit_rig() {
  return {
      .kind = {.name = "orbit",
               .summary = "Follows the target while the user swings freely round it.",
               .inputs = {"look", "zoom"}},
      .make = make_rig<Orbit>,
  };
}

}  // namespace camrig
