#pragma once

#include <map>
#include <memory>
#include <optional>

#include "camrig/v1/camrig.pb.h"
#include "takes/reshoot_plan.h"
#include "takes/reshot_log.h"

namespace camrig {

// No rig or stage reads further behind its playhead than this.
inline constexpr Seconds kRigsReadBehind = 2;

// A log's room, with the recorded targets and input and a plan's cameras, run a tick at a time.
// It starts some seconds before the plan's stretch, so that changed cameras have settled by then.
class Reshoot final : private Retaker {
 public:
  struct Options {
    ReshotLog* log = nullptr;  // Hears all that the room does.
    bool rigid = false;        // Every camera is its own twin, as in `make_rigid`.
    // Other cameras are left out if the wanted ones do not read them. Cut counts may then differ.
    bool only_wanted = false;
  };

  // `plan` must outlive it.
  static Result<std::unique_ptr<Reshoot>> open(const ReshootPlan& plan, Options options);

  // False at the end of the log.
  Result<bool> advance();

  [[nodiscard]] const Room& room() const { return player_->room(); }
  [[nodiscard]] Seconds now() const { return room().time_of(room().tick()); }
  // Null if they were left out.
  Result<const v1::Frame*> recorded_poses() { return player_->recorded_poses(); }

  // From a gap until a checkpoint has made up for it, the room is not what it was.
  [[nodiscard]] bool is_recovering() const { return recovering_; }
  // How many gaps and stalls it has passed.
  [[nodiscard]] std::size_t holes() const { return holes_; }
  // The camera's own, unless that rests on lost action. Then it is the recorded one if that still
  // holds, or else null.
  [[nodiscard]] const Pose* pose_of(const Camera& camera) const;

  // Where in the take a camera's pose of this tick belongs: at the time that it shows, or for an
  // instant replay, at the time that it is shown in place of.
  [[nodiscard]] Seconds time_in_take(const Camera& camera, const Pose& pose) const;
  // Every wanted camera has filmed the action up to this time.
  [[nodiscard]] Seconds filmed() const;

 private:
  Reshoot(const ReshootPlan& plan, Options options, std::unique_ptr<LogPlayer> player);

  void recall(const v1::LogTick& tick) override;
  void recall(const v1::LogCheckpoint& checkpoint) override;
  [[nodiscard]] bool wants_restart() const override;
  void begin_tick(Room& room, Tick tick, const Cameras& logged, bool afresh) override;
  void apply(Room& room, const Command& command, const Cameras& logged) override;
  void end_tick(const Room& room, Tick tick, Imprint& imprint) override;

  void note_gaps();
  [[nodiscard]] bool reads_lost_action(const Camera& camera, Seconds time) const;
  [[nodiscard]] bool is_as_recorded(const Camera& camera) const;
  Result<> keep_recorded_poses();

  [[nodiscard]] bool drops(const std::string& camera) const;
  void make_changes(Room& room, const Cameras& logged, Seconds now);
  void add(Room& room, Action action, Seconds now);
  [[nodiscard]] bool changes(const std::string& camera) const;
  void follow(Room& room, const Camera& logged, const Command& command);
  Result<> give(Room& room, const Command& command) const;
  void require(const Result<>& outcome, const std::string& camera, Seconds time);

  const ReshootPlan* plan_;
  Options options_;
  std::unique_ptr<LogPlayer> player_;
  // The movers that a scene adds. They run apart, since the log's own must not run at all.
  Room added_movers_;
  Imprint added_imprint_;
  std::size_t holes_ = 0;
  std::optional<Tick> last_tick_;
  bool recovering_ = false;
  Seconds gap_end_ = -kUnlimited;
  // While it is recovering, the recorded poses of this tick that still hold.
  v1::Frame kept_frame_;
  std::map<std::string, Pose, std::less<>> kept_poses_;
  Result<> outcome_;  // The first failure within a tick.
};

}  // namespace camrig
