#pragma once

#include <cstdint>
#include <optional>

#include "camera/camera.h"
#include "report/edit_meters.h"
#include "report/report.h"
#include "report/sight.h"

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

// Whether a table's row follows the last with none missing.
bool is_one_interval(Seconds interval, Seconds usual);

// Measures one camera of a room, whatever drives that room. Its memory does not grow with time.
class CameraMeter {
 public:
  // `events` are as `EventMeter` takes them, and `dt` is the length of a tick. Traces are kept only
  // if `plotted`.
  CameraMeter(std::string name, std::string_view rig, std::span<const Event> events, Seconds dt,
              bool plotted);

  // Call this after every tick at which `camera` has a pose, which is `shown`. `time` is since the
  // start of the take, and must rise. `wanted` is where it would ideally stand, if that is known.
  void observe(const Room& room, const Camera& camera, const Pose& shown, Seconds time,
               const std::optional<Vec3>& wanted);
  // For a pose that comes with no room, of which only the motion and the shots can be measured.
  // Unless it `follows` the last by one tick, the rates of change start afresh.
  void observe_alone(const Pose& pose, bool follows);
  // The take has a hole before the next pose. What the camera did there is not measured.
  void interrupt();

  [[nodiscard]] bool has_observed() const { return report_.shots > 0; }
  [[nodiscard]] CameraReport finish() &&;

 private:
  [[nodiscard]] bool among_walls() const { return report_.wall_crossings.has_value(); }
  // The pose before `pose`, or null if the camera did not move from there to here.
  const Pose* note_shot(const Pose& pose);
  void count_cut(Seconds time);
  void measure_framing(const Vec3& subject, const Pose& pose, const std::optional<Vec3>& wanted);
  void measure_sight(const Sight& sight, Seconds time);
  void measure_clearance(const Solids& solids, const Pose& pose, const Pose* before);
  void measure_motion(const Pose& pose, const Pose* before);
  void plot(Trace CameraTraces::* trace, const Vec2& point);
  void lift_traces();

  Seconds dt_;
  CameraReport report_;
  std::optional<Pose> last_;

  std::uint64_t subject_ticks_ = 0;
  // A tick of a group counts by the share of its members.
  double in_frame_ticks_ = 0;
  double occluded_ticks_ = 0;
  ShotMeter shots_;
  EventMeter events_;
  RateOfChange of_velocity_;
  RateOfChange of_acceleration_;
  RateOfChange of_angular_velocity_;
  Magnitudes errors_;
  Magnitudes accelerations_;
  Magnitudes jerks_;
  Magnitudes angular_accelerations_;
};

}  // namespace camrig
