#pragma once

#include <cstdint>
#include <optional>

#include "files/pose_resampler.h"
#include "files/scenes/scene_outputs.h"
#include "room/room.h"

namespace camrig {

// A camera at one instant of an output's own rate.
struct StudioSample {
  std::uint64_t index = 0;  // It is of room time `index / rate`.
  SampleRate rate;
  Pose pose;  // Its `time` is that room time.
};

// Takes evenly spaced samples from a camera's ticks, at their rate or a lower one.
class StudioSampler {
 public:
  // With no rate, it samples every tick.
  explicit StudioSampler(std::optional<SampleRate> rate) : rate_(rate) {}

  // The sample that lies after the tick before and no later than this one, if one does.
  std::optional<StudioSample> add(const Pose& pose, Tick tick, std::uint32_t tick_rate);

  // A resumed room keeps its log's tick rate, which may be less than its scene allowed for.
  [[nodiscard]] SampleRate rate_in(std::uint32_t tick_rate) const {
    return rate_ && rate_->hertz() < tick_rate ? *rate_ : SampleRate{tick_rate, 1};
  }

 private:
  std::optional<SampleRate> rate_;
  PoseResampler poses_;
  Tick next_tick_ = 0;
};

// The axes that both formats share: right-handed, Z up, and an unrotated camera looks along +Y.
// Each angle turns by the right-hand rule, about Z, then the camera's X, then its Y.
struct StudioTransform {
  Vec3 metres{};
  Degrees pan_left = 0;
  Degrees tilt_up = 0;
  Degrees roll_clockwise = 0;  // As seen from behind the camera.
};

StudioTransform studio_transform(const Pose& pose, const StudioAxes& axes);

}  // namespace camrig
