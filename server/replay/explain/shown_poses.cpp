#include "replay/explain/shown_poses.h"

#include <algorithm>
#include <cmath>

#include "replay/tick_scribe.h"
#include "wire/numbers.h"

namespace camrig {
namespace {

Vec3 shown_vector(const Numbers& numbers) {
  return {numbers[0], numbers[1], numbers[2]};
}

Quat shown_rotation(const Numbers& numbers) {
  return {numbers[3], numbers[0], numbers[1], numbers[2]};
}

bool is_fit_to_show(const v1::Pose& pose) {
  const auto has = [](const Numbers& numbers, int count) {
    return numbers.size() == count &&
           std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
  };
  return has(pose.position(), 3) && has(pose.orientation(), 4) && has(pose.velocity(), 3) &&
         has(pose.angular_velocity(), 3) &&
         (pose.local_orientation().empty() || has(pose.local_orientation(), 4)) &&
         std::isfinite(pose.time()) && pose.fov() > 0 && pose.fov() < 180;
}

}  // namespace

Result<const v1::Frame*> shown_poses(LogPlayer& player, v1::Frame& scratch) {
  const Result<const v1::Frame*> recorded = player.recorded_poses();
  CAMRIG_TRY(recorded);
  if (*recorded == nullptr) {
    write_all_poses(player.room(), scratch);
    return &scratch;
  }
  if (!std::ranges::all_of((*recorded)->poses(), is_fit_to_show)) {
    return invalid("damaged: the poses of tick {} are malformed", player.room().tick());
  }
  return *recorded;
}

Stance shown_stance(const v1::Pose& pose) {
  return {shown_vector(pose.position()), shown_rotation(pose.orientation()), pose.fov()};
}

// Adding zero turns -0 into 0, as on the wire.
void reframe_pose(Frame frame, v1::Pose& pose) {
  for (Numbers* point : {pose.mutable_position(), pose.mutable_velocity()}) {
    set_numbers(*point, frame.point_out(shown_vector(*point)) + 0.0);
  }
  Numbers& spin = *pose.mutable_angular_velocity();
  set_numbers(spin, (frame.direction_out(shown_vector(spin)) * frame.handedness()) + 0.0);
  for (Numbers* rotation : {pose.mutable_orientation(), pose.mutable_local_orientation()}) {
    if (!rotation->empty()) {
      set_numbers(*rotation, frame.rotation_out(shown_rotation(*rotation)) + Quat(0, 0, 0, 0));
    }
  }
}

}  // namespace camrig
