#include "playback/tick_poses.h"

#include <algorithm>

#include "camrig/v1/camrig.pb.h"
#include "wire/poses.h"

namespace camrig {
namespace {

Result<> read_recorded(const v1::Frame& frame, TickPoses& out) {
  out.resize(frame.poses().size());
  for (auto next = out.begin(); const v1::Pose& pose : frame.poses()) {
    if (next != out.begin() && std::prev(next)->camera >= pose.camera()) {
      return invalid("its cameras are out of order");
    }
    next->camera = pose.camera();
    CAMRIG_TRY(read_pose(pose, next->pose));
    ++next;
  }
  return {};
}

}  // namespace

Result<> read_tick_poses(LogPlayer& player, TickPoses& out) {
  const Result<const v1::Frame*> recorded = player.recorded_poses();
  CAMRIG_TRY(recorded);
  if (*recorded != nullptr) {
    return read_recorded(**recorded, out).map_error([&](const Error& error) {
      return invalid("damaged: in the poses of tick {}, {}", player.room().tick(), error.message)
          .value();
    });
  }
  out.clear();
  for (const auto& camera : player.cameras().all()) {
    if (const std::optional<Pose>& pose = camera->pose()) {
      out.push_back({camera->name(), *pose});
    }
  }
  return {};
}

const NamedPose* find_pose(const TickPoses& poses, std::string_view camera) {
  const auto found = std::ranges::lower_bound(poses, camera, std::less(), &NamedPose::camera);
  return found != poses.end() && found->camera == camera ? &*found : nullptr;
}

}  // namespace camrig
