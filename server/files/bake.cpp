#include "files/bake.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "files/bake_plan.h"
#include "files/pose_resampler.h"
#include "files/text_file.h"
#include "files/track_feeder.h"

namespace camrig {
namespace {

constexpr ClientId kInputTableClient = 1;

class Bake {
 public:
  Bake(const BakeJob& job, const BakePlan& plan)
      : job_(&job),
        plan_(&plan),
        room_(job.scene.settings),
        feeder_(job.tracks),
        sequences_(job.inputs.tracks.size()) {}

  Result<> run(const BakeListener& listener) {
    CAMRIG_TRY(open_room());
    std::vector<BakedPose> poses;
    for (std::uint64_t frame = 0; frame < plan_->frames; ++frame) {
      const Seconds time = static_cast<double>(frame) / plan_->fps;
      // Until even the playhead that trails furthest has reached this frame.
      while (next_tick_ == 0 || room_.time_of(next_tick_ - 1) < time + longest_foresight_) {
        CAMRIG_TRY(step());
      }
      collect(time, poses);
      CAMRIG_TRY(
          listener(poses, static_cast<double>(frame + 1) / static_cast<double>(plan_->frames)));
    }
    const auto idle = std::ranges::find(reels_, false, &Reel::filmed);
    if (idle != reels_.end()) {
      return fail(ErrorCode::FailedPrecondition,
                  "camera {} has no pose in any frame: it is not enabled, or its target is never "
                  "there",
                  quote(idle->camera->name()));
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
    for (const Action& action : plan_->actions) {
      CAMRIG_TRY(room_.apply({.action = action}));
    }
    for (const auto& camera : room_.cameras().all()) {
      reels_.push_back({.camera = camera.get()});
    }
    for (const auto& [name, foresight] : plan_->foresights) {
      longest_foresight_ = std::max(longest_foresight_, foresight);
    }
    return {};
  }

  Result<> step() {
    CAMRIG_TRY(feeder_.feed_for(next_tick_, room_));
    for (std::size_t at = 0; at < sequences_.size(); ++at) {
      CAMRIG_TRY(drive(job_->inputs.tracks[at], sequences_[at]));
    }
    room_.step(next_tick_++);
    for (Reel& reel : reels_) {
      if (const std::optional<Pose>& pose = reel.camera->pose()) {
        reel.poses.add(*pose);
      }
    }
    return {};
  }

  // Input takes effect at once, so a camera's is read at its playhead to land on the right pose.
  Result<> drive(const InputTrack& track, std::uint32_t& sequence) {
    const Seconds now = room_.time_of(next_tick_);
    const Seconds shown = track.camera.empty() ? now : now - plan_->foresights.at(track.camera);
    if (shown < -kSameInstant) {
      return {};
    }
    ApplyInput input{.camera = track.camera,
                     .target = track.target,
                     .state = track.during_tick(plan_->start + shown, room_.time_of(1))};
    input.state.sequence = ++sequence;
    const Result<> applied =
        room_.apply({.action = std::move(input), .client = kInputTableClient, .time = now});
    return applied ? applied : at_line(job_->inputs.source_name, track.line, applied.error());
  }

  void collect(Seconds time, std::vector<BakedPose>& poses) {
    poses.clear();
    for (Reel& reel : reels_) {
      if (std::optional<Pose> pose = reel.poses.at(time)) {
        pose->time += plan_->start;
        poses.push_back({reel.camera->name(), *pose});
        reel.filmed = true;
      }
    }
  }

  const BakeJob* job_;
  const BakePlan* plan_;
  Room room_;
  TrackFeeder feeder_;
  std::vector<std::uint32_t> sequences_;  // By input track.
  std::vector<Reel> reels_;               // In order of name.
  Seconds longest_foresight_ = 0;
  Tick next_tick_ = 0;
};

}  // namespace

Result<> bake(const BakeJob& job, const BakeListener& listener) {
  const auto plan = plan_bake(job);
  CAMRIG_TRY(plan);
  return Bake(job, *plan).run(listener);
}

}  // namespace camrig
