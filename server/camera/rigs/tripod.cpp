#include "camera/rigs/rigs.h"

namespace camrig {
namespace {

// A raised spot with a clear view of the subject, or else as far off as the walls allow.
Vec3 vantage_on(const Moment& moment) {
  constexpr Vec3 kOffset{0, 6, 20};
  constexpr int kSides = 8;
  constexpr Metres kElbowRoom = 0.3;
  const Vec3& subject = moment.subject.pivot;
  if (moment.room.scenery.empty()) {
    return subject + kOffset;
  }
  const Solids solids = moment.solids();
  // A target's origin is often on the floor, where a sphere has no room.
  const Vec3 start = subject + (kUp * (2 * kElbowRoom));
  Vec3 best = start;
  double furthest = 0;
  for (int side = 0; side < kSides && furthest < 1; ++side) {
    const Vec3 spot = subject + (yaw_rotation(2 * kPi * side / kSides) * kOffset);
    const double fraction = solids.sweep(start, spot, kElbowRoom).value_or(Hit{1}).fraction;
    if (fraction > furthest) {
      furthest = fraction;
      best = start + ((spot - start) * fraction);
    }
  }
  return best;
}

// Stands still and faces its subject. The aim and lens stages are its operator.
class Tripod final : public Cloneable<Rig, Tripod> {
 public:
  void configure(ParamReader& params) override {
    const std::optional<Vec3> position = params.optional_vector({
        .name = "position",
        .unit = Unit::Length,
        .range = kAnyPosition,
        .usual = {-50, 50},
        .help = "Where it stands. If not set, where the camera is; a new camera finds a spot "
                "about 20 m from its subject.",
    });
    if (position) {
      position_ = position;
    }
  }

  Shot step(const Moment& moment) override {
    if (!position_) {
      // A camera that rode its subject has no view of it from there.
      constexpr Metres kTooClose = 1;
      const bool stays = moment.shown != nullptr &&
                         glm::distance(moment.shown->position, moment.subject.pivot) > kTooClose;
      position_ = stays ? moment.shown->position : vantage_on(moment);
    }
    const Vec3 to_subject = moment.subject.pivot - *position_;
    yaw_ = yaw_of(to_subject).value_or(yaw_);
    return {*position_, yaw_pitch_roll(yaw_, pitch_of(to_subject)), glm::length(to_subject)};
  }

  void keep(Archive& archive) override { archive.keep(position_, yaw_); }

 private:
  std::optional<Vec3> position_;
  Radians yaw_ = 0;
};

}  // namespace

RigType tripod_rig() {
  return {
      .kind = {.name = "tripod",
               .summary = "Stays in one place; pans, tilts and zooms to hold the target."},
      .make = make_rig<Tripod>,
      .placed = true,
      .stands_still = true,
      .framing = {.subject_size = 0.1,
                  .lead = 0.2,
                  .dead_zone = 0.06,
                  .aim_smoothing = 0.5,
                  .max_turn_rate = 120,
                  .limit_zone = 0.76},
  };
}

}  // namespace camrig
