#include "wire/poses.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "wire/numbers.h"
#include "wire/scenery.h"
#include "world/obstacles.h"

namespace camrig {
namespace {

// Adding zero turns -0 into 0, which JSON would otherwise print.
Vec3 point_for(Frame frame, const Vec3& point) {
  return frame.point_out(point) + 0.0;
}

Quat rotation_for(Frame frame, const Quat& rotation) {
  return frame.rotation_out(rotation) + Quat(0, 0, 0, 0);
}

v1::Pose::Status wire_status(PoseStatus status) {
  switch (status) {
    case PoseStatus::Tracking:
      return v1::Pose::TRACKING;
    case PoseStatus::Holding:
      return v1::Pose::HOLDING;
    case PoseStatus::TargetLost:
      return v1::Pose::TARGET_LOST;
  }
  return v1::Pose::UNKNOWN;
}

v1::Direction::Reason wire_reason(CutReason reason) {
  switch (reason) {
    case CutReason::Opening:
      return v1::Direction::OPENING;
    case CutReason::Take:
      return v1::Direction::TAKE;
    case CutReason::Event:
      return v1::Direction::EVENT;
    case CutReason::Interest:
      return v1::Direction::INTEREST;
    case CutReason::Variety:
      return v1::Direction::VARIETY;
    case CutReason::SubjectGone:
      return v1::Direction::SUBJECT_GONE;
    case CutReason::ViewLost:
      return v1::Direction::VIEW_LOST;
  }
  return v1::Direction::UNKNOWN;
}

PoseStatus status_of(v1::Pose::Status status) {
  if (status == v1::Pose::TARGET_LOST) {
    return PoseStatus::TargetLost;
  }
  return status == v1::Pose::HOLDING ? PoseStatus::Holding : PoseStatus::Tracking;
}

CutReason reason_of(v1::Direction::Reason reason) {
  for (const CutReason known : {CutReason::Opening, CutReason::Take, CutReason::Event,
                                CutReason::Interest, CutReason::SubjectGone, CutReason::ViewLost}) {
    if (wire_reason(known) == reason) {
      return known;
    }
  }
  return CutReason::Variety;
}

Vec3 as_vector(const Numbers& v) {
  return {v[0], v[1], v[2]};
}

Quat as_rotation(const Numbers& q) {
  return {q[3], q[0], q[1], q[2]};
}

// With room to spare, so that it stays so in any frame's units.
bool is_amply_finite(double number) {
  return std::abs(number) < 1e100;
}

bool has_finite(const Numbers& numbers, int count) {
  return numbers.size() == count && std::ranges::all_of(numbers, is_amply_finite);
}

bool is_well_formed(const v1::Obstacle& obstacle) {
  return has_finite(obstacle.position(), 3) && has_finite(obstacle.orientation(), 4) &&
         (obstacle.size().empty() || has_finite(obstacle.size(), 3)) &&
         is_amply_finite(obstacle.radius()) && is_amply_finite(obstacle.height());
}

bool is_well_formed(const v1::Pose& pose) {
  return has_finite(pose.position(), 3) && has_finite(pose.orientation(), 4) &&
         has_finite(pose.velocity(), 3) && has_finite(pose.angular_velocity(), 3) &&
         (pose.local_orientation().empty() || has_finite(pose.local_orientation(), 4)) &&
         std::ranges::all_of(std::array{pose.time(), pose.fov(), pose.rate(), pose.source_time(),
                                        pose.direction().since()},
                             is_amply_finite);
}

}  // namespace

void write_direction(const Direction& direction, v1::Direction& out) {
  out.set_source(direction.source);
  out.set_framing(direction.framing);
  out.set_subject(direction.subject);
  out.set_other(direction.other);
  out.set_reason(wire_reason(direction.reason));
  out.set_event(direction.event);
  out.set_since(direction.since);
}

void write_pose(const std::string& camera, const Pose& pose, Frame frame, v1::Pose& out) {
  // Clearing would free it.
  std::unique_ptr<v1::Direction> direction(out.release_direction());
  out.Clear();
  out.set_camera(camera);
  out.set_time(pose.time);
  set_numbers(*out.mutable_position(), point_for(frame, pose.position));
  set_numbers(*out.mutable_orientation(), rotation_for(frame, pose.orientation));
  out.set_fov(pose.fov_degrees);
  out.set_cut(pose.cut);
  out.set_status(wire_status(pose.status));
  set_numbers(*out.mutable_velocity(), point_for(frame, pose.velocity));
  const Vec3 spin = frame.direction_out(pose.angular_velocity) * to_degrees(frame.handedness());
  set_numbers(*out.mutable_angular_velocity(), spin + 0.0);
  out.set_rate(pose.rate + 0.0);
  out.set_replay(pose.replay);
  if (pose.source_time) {
    out.set_source_time(*pose.source_time);
  }
  out.set_driver(pose.driver);
  out.set_input_sequence(pose.input_sequence);
  if (pose.local_orientation) {
    set_numbers(*out.mutable_local_orientation(), rotation_for(frame, *pose.local_orientation));
  }
  if (pose.direction) {
    out.set_allocated_direction(direction.release());
    write_direction(*pose.direction, *out.mutable_direction());
  }
}

Result<> read_pose(const v1::Pose& pose, Pose& out) {
  if (!is_well_formed(pose)) {
    return invalid("the pose of camera {} is malformed", quote(pose.camera()));
  }
  out = {.time = pose.time(),
         .position = as_vector(pose.position()),
         .orientation = as_rotation(pose.orientation()),
         .fov_degrees = pose.fov(),
         .cut = pose.cut(),
         .status = status_of(pose.status()),
         .replay = pose.replay(),
         .velocity = as_vector(pose.velocity()),
         .angular_velocity = as_vector(pose.angular_velocity()) * to_radians(1),
         .rate = pose.rate(),
         .driver = pose.driver(),
         .input_sequence = pose.input_sequence()};
  if (pose.has_source_time()) {
    out.source_time = pose.source_time();
  }
  if (!pose.local_orientation().empty()) {
    out.local_orientation = as_rotation(pose.local_orientation());
  }
  if (pose.has_direction()) {
    const v1::Direction& shot = pose.direction();
    out.direction = std::make_shared<const Direction>(
        Direction{shot.source(), shot.framing(), shot.subject(), shot.other(),
                  reason_of(shot.reason()), shot.event(), shot.since()});
  }
  return {};
}

void write_targets_seen(const Targets& targets, Frame frame, v1::Pose& out) {
  for (const auto& [name, track] : targets.tracks().all()) {
    if (const std::optional<Sighting> seen = track.at(out.time())) {
      v1::TargetPose& target = *out.add_targets();
      target.set_name(name);
      set_numbers(*target.mutable_position(), point_for(frame, seen->position));
      set_numbers(*target.mutable_orientation(), rotation_for(frame, seen->facing()));
      target.set_cut(seen->segment);
    }
  }
}

void write_obstacles_seen(const Scenery& scenery, const Tracks& tracks, Frame frame,
                          v1::Pose& out) {
  Obstacle obstacle;
  for (const auto& [name, history] : scenery.obstacles().all()) {
    if (const std::optional<ObstacleHistory::Seen> seen = history.at(tracks, out.time())) {
      obstacle.name = name;
      obstacle.shape = seen->shape;
      obstacle.target = seen->target;
      seen->solid.describe(obstacle);
      write_obstacle(obstacle, frame, *out.add_obstacles());
    }
  }
}

bool copy_sights(const v1::Pose& from, Frame frame, v1::Pose& out) {
  for (const v1::TargetPose& seen : from.targets()) {
    if (!has_finite(seen.position(), 3) || !has_finite(seen.orientation(), 4)) {
      return false;
    }
    v1::TargetPose& target = *out.add_targets() = seen;
    set_numbers(*target.mutable_position(), point_for(frame, as_vector(seen.position())));
    set_numbers(*target.mutable_orientation(),
                rotation_for(frame, as_rotation(seen.orientation())));
  }
  for (const v1::Obstacle& seen : from.obstacles()) {
    const Result<Obstacle> obstacle = read_obstacle(seen, Frame());
    if (!obstacle || !is_well_formed(seen)) {
      return false;
    }
    write_obstacle(*obstacle, frame, *out.add_obstacles());
  }
  return true;
}

}  // namespace camrig
