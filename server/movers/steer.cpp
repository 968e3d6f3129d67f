#include <string>

#include "math/bounds.h"
#include "movers/mover.h"

namespace camrig {
namespace {

enum class Face : std::uint8_t { Travel, Camera };

// Walks on the level by move input: where a camera is looking, or steering itself like a vehicle.
class Steer final : public Mover {
 public:
  void configure(ParamReader& params) override {
    camera_ = params.camera({
        .name = "camera",
        .help = "Forward is where this camera looks. If not set, right and left turn the target.",
    });
    face_ = params.choice<Face>({
        .name = "face",
        .help = "With a camera: turns to where it walks, or to where the camera looks.",
        .choices = {"travel", "camera"},
    });
    speed_ = read_walking_speed(params);
    smoothing_.lag = params.number({
        .name = "smoothing",
        .unit = Unit::Time,
        .fallback = 0.1,
        .range = {0, 60},
        .usual = {0, 1},
        .help = "How gently it starts and stops.",
    });
    turn_rate_ = params.number({
        .name = "turn_rate",
        .unit = Unit::AngleRate,
        .fallback = 180,
        .range = {0, 3600},
        .usual = {30, 360},
        .help = "Without a camera: how fast it turns at full input.",
    });
    turning_ = read_turn_smoothing(params);
  }

  Body step(const Body& body, const Stride& stride) override {
    if (stride.restart) {
      position_.reset(body.position);
      yaw_.reset(body.yaw);
      wanted_yaw_ = body.yaw;
    }
    if (stride.hindered || stride.grounded) {
      // The goal is held back with the body, or it would run on through the wall.
      Vec3 held_back = body.position - position_.value();
      held_back.y = stride.grounded ? held_back.y : 0;
      position_.follow(position_.goal() + held_back, smoothing_.over(0));
    }
    const Vec3& move = stride.controls.move;
    const SmoothingStep turn_step = turning_.over(stride.dt);
    Vec3 direction{};
    Radians yaw = 0;
    if (camera_.empty()) {
      const Radians turn = -move.x * turn_rate_ * stride.dt;
      // The heading at mid-tick makes a curve the same at any tick rate.
      direction = yaw_rotation(wanted_yaw_ + (turn / 2)) * kForward * move.z;
      wanted_yaw_ = nearest_turn(wanted_yaw_ + turn, 0);
      yaw = yaw_.follow(wanted_yaw_, turn_step);
    } else {
      camera_yaw_ = stride.camera_yaw.value_or(camera_yaw_);
      direction = yaw_rotation(camera_yaw_) * limit_length({move.x, 0, -move.z}, 1);
      wanted_yaw_ = face_ == Face::Camera ? camera_yaw_ : yaw_of(direction).value_or(wanted_yaw_);
      yaw = yaw_.settle_at(wanted_yaw_, turn_step);
    }
    const Vec3 goal = keep_in_world(position_.goal() + (direction * (speed_ * stride.dt)));
    return {position_.follow(goal, smoothing_.over(stride.dt)), yaw};
  }

  void keep(Archive& archive) override { archive.keep(camera_yaw_, wanted_yaw_, position_, yaw_); }

  [[nodiscard]] std::string_view relative_to() const override { return camera_; }

 private:
  std::string camera_;
  Face face_ = Face::Travel;
  double speed_ = 0;
  double turn_rate_ = 0;
  Smoothing smoothing_;
  Smoothing turning_;

  Radians camera_yaw_ = 0;  // Kept while the camera has no pose.
  Radians wanted_yaw_ = 0;
  Smoother<Vec3> position_;
  AngleSmoother yaw_;
};

}  // namespace

MoverType steer_mover() {
  return {
      .kind = {.name = "steer",
               .summary = "Walks by move input, relative to a camera or steering itself.",
               .inputs = {"move"}},
      .make = make_mover<Steer>,
  };
}

}  // namespace camrig
