#include "files/bake.h"

#include <algorithm>
#include <vector>

#include "files/bake_run.h"
#include "files/pose_resampler.h"

namespace camrig {
namespace {

class Bake {
 public:
  Bake(const BakeJob& job, const BakePlan& plan, const RoomListener& listener)
      : plan_(&plan), run_(job, plan, listener) {}

  Result<> run(const BakeListener& listener, const SightingListener& target_listener) {
    CAMRIG_TRY(open_room());
    std::vector<BakedPose> poses;
    for (std::uint64_t frame = 0; frame < plan_->frames; ++frame) {
      const Seconds time = static_cast<double>(frame) / plan_->fps;
      while (!run_.has_filmed(time)) {
        CAMRIG_TRY(step());
      }
      if (target_listener) {
        sight_targets(time, target_listener);
      }
      collect(time, poses);
      CAMRIG_TRY(
          listener(poses, static_cast<double>(frame + 1) / static_cast<double>(plan_->frames)));
    }
    const auto idle = std::ranges::find(reels_, false, &Reel::filmed);
    if (idle != reels_.end()) {
      return never_filmed(idle->camera->name());
    }
    return {};
  }

 private:
  struct Reel {
    const Camera* camera = nullptr;
    PoseResampler poses;
    bool filmed = false;
  };

  Result<> open_room() {
    CAMRIG_TRY(run_.open());
    for (const auto& camera : run_.room().cameras().all()) {
      if (plan_->aspects.contains(camera->name())) {
        reels_.push_back({.camera = camera.get()});
      }
    }
    return {};
  }

  Result<> step() {
    CAMRIG_TRY(run_.step());
    for (Reel& reel : reels_) {
      if (const std::optional<Pose>& pose = reel.camera->pose()) {
        reel.poses.add(*pose);
      }
    }
    return {};
  }

  void sight_targets(Seconds time, const SightingListener& listener) const {
    for (const auto& [name, track] : run_.room().targets().tracks().all()) {
      if (const std::optional<Sighting> seen = track.at(time)) {
        listener(name, *seen);
      }
    }
  }

  void collect(Seconds time, std::vector<BakedPose>& poses) {
    poses.clear();
    for (Reel& reel : reels_) {
      if (std::optional<Pose> pose = reel.poses.at(time)) {
        pose->time += plan_->start;
        pose->direction = on_table_clock(pose->direction);
        poses.push_back({reel.camera->name(), *pose});
        reel.filmed = true;
      }
    }
  }

  // A director with foresight may have opened before the bake's span, on a target with a mover.
  [[nodiscard]] std::shared_ptr<const Direction> on_table_clock(
      const std::shared_ptr<const Direction>& direction) const {
    if (direction == nullptr) {
      return nullptr;
    }
    const auto moved = std::make_shared<Direction>(*direction);
    moved->since = plan_->start + std::max(direction->since, 0.0);
    return moved;
  }

  const BakePlan* plan_;
  BakeRun run_;
  std::vector<Reel> reels_;  // In order of name.
};

}  // namespace

Result<> bake(const BakeJob& job, const BakePlan& plan, const BakeListener& listener,
              const SightingListener& target_listener, const RoomListener& room_listener) {
  return Bake(job, plan, room_listener).run(listener, target_listener);
}

}  // namespace camrig
