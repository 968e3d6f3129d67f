#include "report/separation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "files/pose_resampler.h"
#include "math/rotation.h"

namespace camrig {
namespace {

struct PoseDifference {
  Metres distance = 0;
  Degrees angle = 0;
  Degrees fov = 0;
};

PoseDifference difference_between(const Pose& a, const Pose& b) {
  PoseDifference difference{.distance = glm::distance(a.position, b.position)};
  if (a.orientation != b.orientation) {
    const Vec3 turn = to_rotation_vector(a.orientation * glm::conjugate(b.orientation));
    difference.angle = to_degrees(glm::length(turn));
  }
  if (a.fov_degrees > 0 && b.fov_degrees > 0) {
    difference.fov = std::abs(a.fov_degrees - b.fov_degrees);
  }
  return difference;
}

}  // namespace

void SeparationMeter::read_as_export(Seconds interval, bool lend_cuts) {
  export_interval_ = interval;
  export_meter_.emplace("", "", std::span<const Event>(), interval, false);
  if (lend_cuts) {
    borrower_meter_ = export_meter_;
  }
}

void SeparationMeter::settle(Seconds time) {
  for (; !leader_.empty() && leader_.front().time <= time; leader_.pop_front()) {
    const Pose& leader = leader_.front();
    const std::optional<Pose> other =
        span_at(spans_, leader.time) ? other_at(leader.time) : std::nullopt;
    if (other) {
      measure(leader, *other);
    }
    if (other && export_meter_) {
      measure_exported(leader, *other);
    }
  }
  forget_other_before(std::min(time, leader_.empty() ? time : leader_.front().time));
}

void SeparationMeter::measure_exported(Pose row, Pose exported) {
  const Seconds interval = row.time - std::exchange(last_exported_, row.time);
  const bool follows = is_one_interval(interval, export_interval_);
  row.cut = exported.cut;
  row.time = exported.time = row.time - spans_.front().from;
  if (export_meter_) {
    export_meter_->observe_alone(exported, follows);
  }
  if (borrower_meter_) {
    borrower_meter_->observe_alone(row, follows);
  }
}

Separation SeparationMeter::finish(CameraReport& leader, CameraReport& other) && {
  if (borrower_meter_) {
    const std::string name = leader.name;
    leader = std::move(*borrower_meter_).finish();
    leader.name = name;
  }
  if (export_meter_) {
    const CameraReport exported = std::move(*export_meter_).finish();
    other.acceleration_rms = exported.acceleration_rms;
    other.jerk_rms = exported.jerk_rms;
    other.angular_acceleration_rms = exported.angular_acceleration_rms;
  }
  apart_.distance_rms = distances_.rms();
  return apart_;
}

void SeparationMeter::forget_other_before(Seconds time) {
  while (other_.size() > 1 && other_[1].time <= time + kTableRounding) {
    other_.pop_front();
  }
}

// Across a cut there is nothing, except that an export holds the pose before it.
std::optional<Pose> SeparationMeter::other_at(Seconds time) {
  forget_other_before(time);
  if (!other_.empty() && std::abs(other_[0].time - time) <= kTableRounding) {
    return other_[0];
  }
  if (other_.size() < 2 || other_[0].time > time) {
    return std::nullopt;
  }
  if (other_[0].cut == other_[1].cut) {
    return blend_at(time, other_[0], other_[1]);
  }
  return export_meter_ ? std::optional(other_[0]) : std::nullopt;
}

void SeparationMeter::measure(const Pose& leader, const Pose& other) {
  // A row's time is rounded too, and between two poses the camera moves on in that time.
  PoseDifference step;
  double share = 0;
  if (rounded_ && other_.size() > 1 && other_[0].cut == other_[1].cut) {
    step = difference_between(other_[0], other_[1]);
    share = kTableRounding / (other_[1].time - other_[0].time);
  }
  const auto note = [&](Peak& peak, double value, double in_step) {
    if (value > (rounded_ ? kTableRounding + (share * in_step) : 0)) {
      apart_.first = apart_.first.value_or(leader.time);
      apart_.last = leader.time;
      peak = value > peak.value ? Peak{value, leader.time} : peak;
    }
  };
  const PoseDifference apart = difference_between(leader, other);
  distances_.add(apart.distance);
  note(apart_.distance, apart.distance, step.distance);
  note(apart_.angle_degrees, apart.angle, step.angle);
  note(apart_.fov_degrees, apart.fov, step.fov);
}

}  // namespace camrig
