#include "bridges/studio/sample.h"

#include <utility>

#include "files/exports/euler_angles.h"
#include "math/rotation.h"

namespace camrig {

std::optional<StudioSample> StudioSampler::add(const Pose& pose, Tick tick,
                                               std::uint32_t tick_rate) {
  if (std::exchange(next_tick_, tick + 1) != tick) {
    poses_ = {};
  }
  // By room time, since a playhead can stand still or go back.
  Pose timed = pose;
  timed.time = static_cast<double>(tick) / tick_rate;
  poses_.add(timed);

  // Counted in whole numbers, so that no sample is ever lost or repeated to rounding.
  const SampleRate rate = rate_in(tick_rate);
  const std::uint64_t elapsed = tick * rate.samples;
  const std::uint64_t period = std::uint64_t{rate.seconds} * tick_rate;
  if (elapsed % period >= rate.samples) {
    return std::nullopt;
  }
  const std::uint64_t index = elapsed / period;
  std::optional<Pose> sampled = poses_.at(static_cast<double>(index * rate.seconds) / rate.samples);
  if (!sampled) {
    return std::nullopt;
  }
  return StudioSample{index, rate, std::move(*sampled)};
}

StudioTransform studio_transform(const Pose& pose, const StudioAxes& axes) {
  const Quat turn = yaw_rotation(-axes.yaw);
  const Vec3 place = turn * (pose.position - axes.origin) * axes.scale;
  const EulerAngles angles = euler_angles_of(turn * pose.orientation);
  // A room's roll is about the camera's backward axis.
  return {.metres = {place.x, -place.z, place.y},
          .pan_left = to_degrees(angles.yaw),
          .tilt_up = to_degrees(angles.pitch),
          .roll_clockwise = -to_degrees(angles.roll)};
}

}  // namespace camrig
