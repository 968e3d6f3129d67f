#pragma once

#include <cstdint>
#include <optional>

#include "camera/camera.h"
#include "report/report.h"

namespace camrig {

// The root mean square and the largest of some magnitudes. Neither exists until there is one.
class Magnitudes {
 public:
  void add(double magnitude);

  [[nodiscard]] std::optional<double> rms() const;
  [[nodiscard]] std::optional<double> largest() const;

 private:
  double sum_of_squares_ = 0;
  double largest_ = 0;
  std::uint64_t count_ = 0;
};

// How fast a vector changes from each tick to the next.
class RateOfChange {
 public:
  // Nothing, unless there is a value at both this tick and the last.
  std::optional<Vec3> next(const std::optional<Vec3>& value, Seconds dt);

 private:
  std::optional<Vec3> last_;
};

// Measures one camera of a room, whatever drives that room. Its memory is bounded.
class CameraMeter {
 public:
  // `dt` is the length of a tick. Traces are kept only if `plotted`.
  CameraMeter(const Camera& camera, Seconds dt, bool plotted);

  // Call this after every tick at which `camera` has a pose. `wanted` is where it would ideally
  // stand, if that is known.
  void observe(const Camera& camera, const std::optional<Vec3>& wanted);

  [[nodiscard]] bool has_observed() const { return last_.has_value(); }
  [[nodiscard]] CameraReport finish() &&;

 private:
  void count_cut(Seconds time);
  void measure_framing(const Camera& camera, const Pose& pose, const std::optional<Vec3>& wanted);
  void measure_motion(const Pose& pose, const Pose* before);
  void plot(Trace CameraTraces::* trace, const Vec2& point);
  void lift_traces();

  Seconds dt_;
  CameraReport report_;
  std::optional<Pose> last_;

  std::uint64_t subject_ticks_ = 0;
  std::uint64_t in_frame_ticks_ = 0;
  RateOfChange of_velocity_;
  RateOfChange of_acceleration_;
  RateOfChange of_angular_velocity_;
  Magnitudes errors_;
  Magnitudes accelerations_;
  Magnitudes jerks_;
  Magnitudes angular_accelerations_;
};

}  // namespace camrig
