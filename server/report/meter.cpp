#include "report/meter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/limits.h"
#include "math/rotation.h"

namespace camrig {
namespace {

// Clearance is plotted up to this, and sought no further once the camera has been closer.
constexpr Metres kPlottedClearance = 3;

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

// A playhead that is being slewed is up to a tenth off. A row that is lost doubles the interval.
bool is_one_interval(Seconds interval, Seconds usual) {
  return std::abs(interval - usual) <= usual / 4;
}

CameraMeter::CameraMeter(std::string name, std::string_view rig, std::span<const Event> events,
                         Seconds dt, bool plotted)
    : dt_(dt), report_{.name = std::move(name), .rig = std::string(rig)}, events_(events, dt) {
  if (plotted) {
    report_.traces = CameraTraces();
  }
}

void CameraMeter::observe(const Room& room, const Camera& camera, const Pose& shown, Seconds time,
                          const std::optional<Vec3>& wanted) {
  const Sight sight(room, camera, shown);
  Pose pose = shown;
  pose.time = time;
  const bool lost = pose.status == PoseStatus::TargetLost;
  const Pose* const before = note_shot(pose);
  // A director changes subject in a blend too, and within a shot of two when one goes.
  if (report_.traces && pose.direction && before != nullptr && before->direction &&
      pose.direction->subject != before->direction->subject) {
    report_.traces->subject_path.lift();
  }
  events_.observe(sight, pose.time);
  if (!room.scenery().empty()) {
    measure_clearance(sight.solids(), pose, before);
  }
  if (!lost) {
    plot(&CameraTraces::path, from_above(pose.position));
  }
  if (const std::optional<Vec3>& subject = camera.subject(); subject && !lost) {
    measure_framing(*subject, pose, wanted);
    // A pose stands for the tick that led up to it, so the first stands for no time.
    if (last_) {
      measure_sight(sight, pose.time);
    }
  }
  measure_motion(pose, before);
  last_ = std::move(pose);
}

void CameraMeter::observe_alone(const Pose& pose, bool follows) {
  const Pose* const before = note_shot(pose);
  measure_motion(pose, follows ? before : nullptr);
  last_ = pose;
}

void CameraMeter::interrupt() {
  last_.reset();
  shots_.interrupt();
}

const Pose* CameraMeter::note_shot(const Pose& pose) {
  if (last_ && last_->cut != pose.cut) {
    count_cut(pose.time);
  }
  shots_.observe(pose, report_);
  // A target that comes back makes a cut, so the pose before this one needs no such check.
  if (last_ && last_->cut == pose.cut && pose.status != PoseStatus::TargetLost) {
    return &*last_;
  }
  lift_traces();
  return nullptr;
}

CameraReport CameraMeter::finish() && {
  const auto ticks = static_cast<double>(subject_ticks_);
  if (subject_ticks_ > 0) {
    report_.in_frame_seconds = in_frame_ticks_ * dt_;
    report_.in_frame_percent = 100 * in_frame_ticks_ / ticks;
  }
  if (subject_ticks_ > 0 && among_walls()) {
    report_.occluded_seconds = occluded_ticks_ * dt_;
    report_.occluded_percent = 100 * occluded_ticks_ / ticks;
  }
  if (has_observed()) {
    shots_.finish(report_);
  }
  std::move(events_).finish(report_);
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

void CameraMeter::measure_framing(const Vec3& subject, const Pose& pose,
                                  const std::optional<Vec3>& wanted) {
  plot(&CameraTraces::subject_path, from_above(subject));
  if (wanted) {
    const Metres error = glm::distance(pose.position, *wanted);
    errors_.add(error);
    plot(&CameraTraces::error, {pose.time, error});
  }
}

void CameraMeter::measure_sight(const Sight& sight, Seconds time) {
  const std::vector<PointOfInterest> points = sight.points_of_interest();
  if (points.empty()) {
    return;
  }
  const auto share = [&](const auto& holds) {
    return static_cast<double>(std::ranges::count_if(points, holds)) /
           static_cast<double>(points.size());
  };
  ++subject_ticks_;
  in_frame_ticks_ += share([&](const PointOfInterest& it) { return sight.in_frame(it.position); });
  if (among_walls()) {
    const double occluded = share([&](const PointOfInterest& it) { return sight.hidden(it); });
    occluded_ticks_ += occluded;
    plot(&CameraTraces::occlusion, {time, 100 * occluded});
  }
}

void CameraMeter::measure_clearance(const Solids& solids, const Pose& pose, const Pose* before) {
  const bool crossed = before != nullptr && solids.blocked(before->position, pose.position);
  report_.wall_crossings = report_.wall_crossings.value_or(0) + (crossed ? 1 : 0);
  const Metres least = report_.clearance_min.value_or(limits::kCoordinateMetres);
  const auto contact = solids.nearest(pose.position, std::max(least, kPlottedClearance));
  const Metres clearance = contact ? std::max(contact->distance, 0.0) : kPlottedClearance;
  if (contact) {
    report_.clearance_min = std::min(least, clearance);
  }
  plot(&CameraTraces::clearance, {pose.time, std::min(clearance, kPlottedClearance)});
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
    for (Trace* trace : {&all->path, &all->subject_path, &all->error, &all->speed,
                         &all->acceleration, &all->clearance, &all->occlusion}) {
      trace->lift();
    }
  }
}

}  // namespace camrig
