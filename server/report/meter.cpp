#include "report/meter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/limits.h"
#include "math/rotation.h"

namespace camrig {
namespace {

bool is_in_frame(const Vec3& point, const Pose& pose, double aspect) {
  const Vec3 seen = glm::conjugate(pose.orientation) * (point - pose.position);
  const Metres half_height = -seen.z * std::tan(to_radians(pose.fov_degrees) / 2);
  return seen.z < 0 && std::abs(seen.y) <= half_height && std::abs(seen.x) <= half_height * aspect;
}

Vec2 from_above(const Vec3& point) {
  return {point.x, -point.z};
}

}  // namespace

void Magnitudes::add(double magnitude) {
  sum_of_squares_ += magnitude * magnitude;
  largest_ = std::max(largest_, magnitude);
  ++count_;
}

std::optional<double> Magnitudes::rms() const {
  if (count_ == 0) {
    return std::nullopt;
  }
  return std::sqrt(sum_of_squares_ / static_cast<double>(count_));
}

std::optional<double> Magnitudes::largest() const {
  return count_ == 0 ? std::nullopt : std::optional(largest_);
}

std::optional<Vec3> RateOfChange::next(const std::optional<Vec3>& value, Seconds dt) {
  const std::optional<Vec3> last = std::exchange(last_, value);
  if (!value || !last) {
    return std::nullopt;
  }
  return (*value - *last) / dt;
}

CameraMeter::CameraMeter(const Camera& camera, Seconds dt, bool plotted)
    : dt_(dt), report_{.name = camera.name(), .rig = std::string(camera.type().kind.name)} {
  if (plotted) {
    report_.traces = CameraTraces();
  }
}

void CameraMeter::observe(const Camera& camera, const std::optional<Vec3>& wanted) {
  const std::optional<Pose>& pose = camera.pose();
  if (!pose) {
    return;
  }
  if (last_ && last_->cut != pose->cut) {
    count_cut(pose->time);
  }
  // A target that comes back makes a cut, so the pose before this one needs no such check.
  const bool lost = pose->status == PoseStatus::TargetLost;
  const Pose* const before = last_ && last_->cut == pose->cut && !lost ? &*last_ : nullptr;
  if (before == nullptr) {
    lift_traces();
  }
  if (!lost) {
    plot(&CameraTraces::path, from_above(pose->position));
    measure_framing(camera, *pose, wanted);
  }
  measure_motion(*pose, before);
  last_ = pose;
}

CameraReport CameraMeter::finish() && {
  if (subject_ticks_ > 0) {
    const auto in_frame = static_cast<double>(in_frame_ticks_);
    report_.in_frame_seconds = in_frame * dt_;
    report_.in_frame_percent = 100 * in_frame / static_cast<double>(subject_ticks_);
  }
  report_.error_rms = errors_.rms();
  report_.error_max = errors_.largest();
  report_.acceleration_rms = accelerations_.rms();
  report_.jerk_rms = jerks_.rms();
  report_.angular_acceleration_rms = angular_accelerations_.rms();
  return std::move(report_);
}

void CameraMeter::count_cut(Seconds time) {
  if (++report_.cuts <= limits::kReportCutTimes) {
    report_.cut_times.push_back(time);
  }
}

void CameraMeter::measure_framing(const Camera& camera, const Pose& pose,
                                  const std::optional<Vec3>& wanted) {
  const std::optional<Vec3>& subject = camera.subject();
  if (!subject) {
    return;
  }
  plot(&CameraTraces::subject_path, from_above(*subject));
  // A pose stands for the tick that led up to it, so the first stands for no time.
  if (last_ && !camera.type().rides_target) {
    ++subject_ticks_;
    in_frame_ticks_ += is_in_frame(*subject, pose, camera.lens().aspect) ? 1 : 0;
  }
  if (wanted) {
    const Metres error = glm::distance(pose.position, *wanted);
    errors_.add(error);
    plot(&CameraTraces::error, {pose.time, error});
  }
}

// With no pose `before`, each rate of change starts afresh.
void CameraMeter::measure_motion(const Pose& pose, const Pose* before) {
  std::optional<Vec3> velocity;
  std::optional<Vec3> angular_velocity;
  if (before != nullptr) {
    velocity = (pose.position - before->position) / dt_;
    angular_velocity =
        to_rotation_vector(pose.orientation * glm::conjugate(before->orientation)) / dt_;
    plot(&CameraTraces::speed, {pose.time, glm::length(*velocity)});
  }
  const std::optional<Vec3> acceleration = of_velocity_.next(velocity, dt_);
  if (acceleration) {
    accelerations_.add(glm::length(*acceleration));
    plot(&CameraTraces::acceleration, {pose.time, glm::length(*acceleration)});
  }
  if (const auto jerk = of_acceleration_.next(acceleration, dt_)) {
    jerks_.add(glm::length(*jerk));
  }
  if (const auto angular_acceleration = of_angular_velocity_.next(angular_velocity, dt_)) {
    angular_accelerations_.add(to_degrees(glm::length(*angular_acceleration)));
  }
}

void CameraMeter::plot(Trace CameraTraces::* trace, const Vec2& point) {
  if (report_.traces) {
    ((*report_.traces).*trace).add(point);
  }
}

void CameraMeter::lift_traces() {
  if (std::optional<CameraTraces>& all = report_.traces) {
    for (Trace* trace :
         {&all->path, &all->subject_path, &all->error, &all->speed, &all->acceleration}) {
      trace->lift();
    }
  }
}

}  // namespace camrig
