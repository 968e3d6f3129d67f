#include "playback/recorded_cameras.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/rotation.h"

namespace camrig {
namespace {

void move_towards(const Pose& to, double fraction, Pose& pose) {
  pose.time = std::lerp(pose.time, to.time, fraction);
  pose.position += (to.position - pose.position) * fraction;
  pose.orientation = slerp(pose.orientation, to.orientation, fraction);
  pose.fov_degrees = std::lerp(pose.fov_degrees, to.fov_degrees, fraction);
  pose.rate = to.rate;
  if (pose.source_time && to.source_time) {
    pose.source_time = std::lerp(*pose.source_time, *to.source_time, fraction);
  }
  if (pose.local_orientation && to.local_orientation) {
    pose.local_orientation = slerp(*pose.local_orientation, *to.local_orientation, fraction);
  }
}

void carry_on_from(const Pose& last, Seconds dt, Pose& pose) {
  pose.cut = last.cut;
  pose.orientation = same_sign(pose.orientation, last.orientation);
  if (pose.local_orientation && last.local_orientation) {
    pose.local_orientation = same_sign(*pose.local_orientation, *last.local_orientation);
  }
  pose.velocity = (pose.position - last.position) * (1 / dt);
  if (pose.orientation != last.orientation) {
    pose.angular_velocity =
        to_rotation_vector(pose.orientation * glm::conjugate(last.orientation)) * (1 / dt);
  }
}

}  // namespace

void RecordedCameras::show(const Reel& reel, const Deck::Move& move, Seconds dt) {
  std::swap(shown_, last_);
  shown_.poses = reel.before();
  shown_.recorded_cuts.clear();
  const std::uint32_t new_cut = highest_cut_ + 1;
  for (auto& [camera, pose] : shown_.poses) {
    const NamedPose* next = reel.fraction() > 0 ? find_pose(reel.after(), camera) : nullptr;
    if (next != nullptr && next->pose.cut == pose.cut) {
      move_towards(next->pose, reel.fraction(), pose);
    }
    shown_.recorded_cuts.push_back(pose.cut);
    pose.rate = (pose.rate * move.speed) + 0.0;
    pose.velocity = pose.angular_velocity = Vec3(0);
    // The log's clients are long gone, and their numbers now belong to others.
    pose.driver = pose.input_sequence = 0;

    const NamedPose* last = find_pose(last_.poses, camera);
    if (last == nullptr) {
      pose.cut = new_cut;
    } else if (move.jumped || last_.recorded_cuts[last - last_.poses.data()] != pose.cut) {
      pose.cut = last->pose.cut + 1;
    } else {
      carry_on_from(last->pose, dt, pose);
    }
    highest_cut_ = std::max(highest_cut_, pose.cut);
  }
}

void RecordedCameras::hold() {
  for (auto& [camera, pose] : shown_.poses) {
    pose.status = PoseStatus::Holding;
    pose.rate = 0;
    pose.velocity = pose.angular_velocity = Vec3(0);
  }
}

}  // namespace camrig
