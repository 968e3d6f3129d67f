#include "takes/reshoot_frames.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "files/pose_resampler.h"
#include "files/track_feeder.h"

namespace camrig {
namespace {

// A take's first shot may have begun before the take.
void begin_shot_by(Seconds start, Pose& pose) {
  if (pose.direction && pose.direction->since < start) {
    const auto direction = std::make_shared<Direction>(*pose.direction);
    direction->since = start;
    pose.direction = direction;
  }
}

// The wanted poses of each tick.
class TickPoseList {
 public:
  std::span<const BakedPose> of(const Reshoot& reshoot, const ReshootJob& job) {
    poses_.clear();
    for (const auto& camera : reshoot.room().cameras().all()) {
      if (const Pose* shown = reshoot.pose_of(*camera);
          shown != nullptr && job.wants(camera->name())) {
        Pose pose = *shown;
        pose.time = reshoot.time_in_take(*camera, pose);
        begin_shot_by(starts_.try_emplace(camera->name(), pose.time).first->second, pose);
        poses_.push_back({camera->name(), std::move(pose)});
        filmed_.insert(camera->name());
      }
    }
    return poses_;
  }

  [[nodiscard]] const NameSet& filmed() const { return filmed_; }

 private:
  std::vector<BakedPose> poses_;
  std::map<std::string, Seconds> starts_;
  NameSet filmed_;
};

class FrameCutter {
 public:
  FrameCutter(const ReshootPlan& plan, const ExportSetup& setup) : plan_(&plan), setup_(&setup) {
    for (const auto& [name, aspect] : plan.aspects) {
      reels_[name];
    }
  }

  void add_poses(const Reshoot& reshoot) {
    for (auto& [name, reel] : reels_) {
      const Camera* const camera = reshoot.room().cameras().find(name);
      if (const Pose* shown = camera != nullptr ? reshoot.pose_of(*camera) : nullptr) {
        Pose pose = *shown;
        pose.time = reshoot.time_in_take(*camera, pose);
        reel.add(std::move(pose), reshoot.holes());
      }
    }
  }

  // Gives out the frames up to `time`.
  Result<> cut_until(Seconds time, const Room& room, const BakeListener& listener,
                     const SightingListener& target_listener) {
    while (!is_done() && next_time() <= time + kSameInstant) {
      if (target_listener) {
        sight_targets(room, target_listener);
      }
      collect();
      ++frame_;
      CAMRIG_TRY(
          listener(poses_, static_cast<double>(frame_) / static_cast<double>(setup_->frames)));
    }
    return {};
  }

  [[nodiscard]] bool is_done() const { return frame_ >= setup_->frames; }
  [[nodiscard]] const NameSet& filmed() const { return filmed_; }

  [[nodiscard]] Seconds last_pose() const {
    Seconds time = -kUnlimited;
    for (const auto& [name, reel] : reels_) {
      time = std::max(time, reel.until);
    }
    return time;
  }

 private:
  struct Reel {
    PoseResampler poses;
    Seconds until = -kUnlimited;
    std::deque<ActionSpan> holes;  // Each from a pose to the next.
    std::size_t holes_passed = 0;
    std::uint32_t cut = 0;
    std::uint32_t added_cuts = 0;  // After a gap a camera counts on from the log's cuts.

    void add(Pose pose, std::size_t holes_so_far) {
      // A playhead that falls back shows again what the take already has.
      if (pose.time <= until) {
        return;
      }
      if (std::exchange(holes_passed, holes_so_far) != holes_so_far) {
        holes.push_back({until, pose.time});
      }
      if (pose.cut + added_cuts < cut) {
        added_cuts = cut + 1 - pose.cut;
      }
      cut = pose.cut += added_cuts;
      until = pose.time;
      poses.add(pose);
    }

    // `time` must not fall.
    std::optional<Pose> at(Seconds time) {
      while (!holes.empty() && holes.front().to <= time + kSameInstant) {
        holes.pop_front();
      }
      const Seconds end = holes.empty() ? until : holes.front().from;
      const std::optional<Pose> pose = poses.at(time);
      return time <= end + kSameInstant ? pose : std::nullopt;
    }
  };

  [[nodiscard]] Seconds next_time() const {
    return plan_->from + (static_cast<double>(frame_) / setup_->fps);
  }

  void sight_targets(const Room& room, const SightingListener& listener) const {
    const auto hole =
        std::ranges::upper_bound(plan_->holes, next_time() + kSameInstant, {}, &Hole::to);
    if (hole != plan_->holes.end() && !hole->is_stall && hole->from <= next_time()) {
      return;
    }
    for (const auto& [name, track] : room.targets().tracks().all()) {
      if (const std::optional<Sighting> seen = track.at(next_time())) {
        listener(name, *seen);
      }
    }
  }

  void collect() {
    poses_.clear();
    for (auto& [name, reel] : reels_) {
      if (std::optional<Pose> pose = reel.at(next_time())) {
        begin_shot_by(plan_->from, *pose);
        poses_.push_back({name, std::move(*pose)});
        filmed_.insert(name);
      }
    }
  }

  const ReshootPlan* plan_;
  const ExportSetup* setup_;
  std::map<std::string, Reel> reels_;
  std::uint64_t frame_ = 0;
  std::vector<BakedPose> poses_;
  NameSet filmed_;
};

}  // namespace

Result<ExportSetup> export_setup_of(const ReshootPlan& plan, std::optional<double> fps) {
  ExportSetup setup{.settings = plan.origin.settings,
                    .fps = fps.value_or(plan.origin.settings.tick_rate),
                    .aspects = plan.aspects,
                    .frame = plan.job.change.frame};
  const double frames = (plan.to - plan.from + kSameInstant) * setup.fps;
  if (const double poses = frames * static_cast<double>(plan.aspects.size());
      poses > limits::kBakePoses) {
    return fail(ErrorCode::ResourceExhausted,
                "{:.6g} s would take {:.0f} poses, and the limit is {:.0f}; lower --fps, or choose "
                "with --camera, --from and --to",
                plan.to - plan.from, poses, limits::kBakePoses);
  }
  setup.frames = static_cast<std::uint64_t>(frames) + 1;
  setup.target_poses = plan.target_seconds * setup.fps;
  return setup;
}

Result<> film_frames(const ReshootPlan& plan, const ExportSetup& setup,
                     const BakeListener& listener, const SightingListener& target_listener) {
  const auto opened = Reshoot::open(plan, {});
  CAMRIG_TRY(opened);
  Reshoot& reshoot = **opened;
  FrameCutter cutter(plan, setup);
  for (bool more = true; more && !cutter.is_done();) {
    const Result<bool> ran = reshoot.advance();
    CAMRIG_TRY(ran);
    more = *ran;
    cutter.add_poses(reshoot);
    CAMRIG_TRY(cutter.cut_until(more ? reshoot.filmed() : cutter.last_pose(), reshoot.room(),
                                listener, target_listener));
  }
  return check_filmed(plan, cutter.filmed());
}

Result<> film_log(const ReshootPlan& plan, mcap::Sink sink, const BakeListener& listener) {
  const Tick first = plan.on_air.first;
  ReshotLog log(std::move(sink), plan.origin, first);
  const auto opened = Reshoot::open(plan, {.log = &log});
  CAMRIG_TRY(opened);
  Reshoot& reshoot = **opened;
  TickPoseList poses;
  for (bool more = true; more;) {
    const Result<bool> ran = reshoot.advance();
    CAMRIG_TRY(ran);
    const Tick tick = std::min(reshoot.room().tick(), plan.on_air.last);
    if (*ran && tick >= first) {
      const double done =
          static_cast<double>(tick + 1 - first) / static_cast<double>(plan.on_air.last + 1 - first);
      CAMRIG_TRY(listener(poses.of(reshoot, plan.job), done));
    }
    more = *ran && tick < plan.on_air.last;
  }
  CAMRIG_TRY(check_filmed(plan, poses.filmed()));
  return log.finish();
}

Result<> check_filmed(const ReshootPlan& plan, const NameSet& filmed) {
  for (const auto& [name, aspect] : plan.aspects) {
    if (!filmed.contains(name) && (filmed.empty() || !plan.job.cameras.empty())) {
      return fail(ErrorCode::FailedPrecondition,
                  "camera {} has no pose from {:.3f} to {:.3f} s: its target is not there, it has "
                  "not recovered from a gap, or the "
                  "log ends within its delay and foresight",
                  quote(name), plan.from, plan.to);
    }
  }
  return {};
}

}  // namespace camrig
