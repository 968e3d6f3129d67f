#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "camrig/v1/log.pb.h"
#include "replay/log_format.h"
#include "replay/retaker.h"

namespace camrig {

// How much of a room is run again.
enum class RerunScope : std::uint8_t {
  World,    // Its targets, events and scenery. The log's cameras are set up, but never stepped.
  Cameras,  // All of it.
};

// Where a room that was run again first left its log.
struct Divergence {
  Tick tick = 0;
  std::string how;
  // The log has all the history that the cameras could have read. If not, it proves nothing.
  bool conclusive = false;
};

// A room that is driven by a log's messages, in the order that they come.
//
// It is exact while it runs everything and agrees with the log. Otherwise it keeps to the log's
// targets, and its cameras do what they can, until a checkpoint of this build's makes it exact.
class Rerun {
 public:
  // Null for a level that the log has lost.
  using FindLevel = std::function<Result<std::shared_ptr<const Level>>(std::uint64_t id)>;

  Rerun(const LogOrigin& origin, RerunScope scope, FindLevel find_level);

  // Only in `RerunScope::World`. It must outlive all running.
  void set_retaker(Retaker* retaker) { retaker_ = retaker; }

  // Empties the room. Only if `from_start` can the next message be the room's first tick.
  void restart(bool from_start);
  // The least history to keep, in `RerunScope::World`.
  void keep_history(Seconds seconds) { least_history_ = seconds; }
  void set_witness(Witness* witness) { room_.set_witness(witness); }

  // Errors are damage to the log.
  Result<> add_history(const v1::LogTick& tick);
  Result<> add_checkpoint(const v1::LogCheckpoint& checkpoint);
  void add_gap();
  // Call between the last checkpoint and the tick after it. It does nothing if there is no need.
  Result<> start_cameras(const v1::LogCheckpoint& checkpoint);
  Result<> add_tick(const v1::LogTick& tick, std::optional<std::string_view> frame);

  [[nodiscard]] const Room& room() const { return room_; }
  Room take_room() && { return std::move(room_); }
  [[nodiscard]] const Cameras& cameras() const;
  [[nodiscard]] std::span<const Command> commands() const { return commands_; }
  [[nodiscard]] bool is_exact() const { return exact_; }
  // For people: the first few settings of cameras in another build's log that this one refuses.
  [[nodiscard]] const std::set<std::string>& omissions() const { return omissions_; }
  // If it has ceased to be exact since the last call, other than by a gap.
  std::optional<Divergence> take_divergence() { return std::exchange(divergence_, std::nullopt); }

 private:
  enum class World : std::uint8_t { New, Followed, Broken };

  [[nodiscard]] bool can_load(const v1::LogCheckpoint& checkpoint) const;
  Result<> apply_as_it_is(const Command& command);
  // The outcome is that of the command as it came. It may be left with less.
  Result<> apply(Command& command);
  void set_what_is_known(Command& command, Error refusal);
  Result<> apply_in_tick(Command& command);
  Result<> apply_commands(const v1::LogTick& tick);
  void apply_some(const google::protobuf::RepeatedPtrField<v1::LogCommand>& logged,
                  bool those_for_cameras);
  void take_up_world(const v1::LogCheckpoint& checkpoint);
  Result<> retrace(const v1::LogTick& tick, bool is_live);
  Result<> compare(const v1::LogTick& tick, std::optional<std::string_view> frame);
  void diverge(Tick tick, std::string how);

  LogOrigin origin_;
  RerunScope scope_;
  FindLevel find_level_;
  Seconds least_history_ = 0;
  Retaker* retaker_ = nullptr;

  Room room_;
  Cameras idle_cameras_;  // In `RerunScope::World`.
  World world_ = World::New;
  Seconds history_from_ = -kUnlimited;  // The room has all of it from this time on.
  Seconds history_ = 0;                 // What the recorded room kept at the last tick.
  bool exact_ = false;
  bool cameras_started_ = false;
  bool cameras_are_fresh_ = false;  // No tick has come since they started.
  bool can_start_cameras_ = false;  // From the checkpoint that has just come.
  std::optional<Divergence> divergence_;
  std::set<std::string> omissions_;

  // These are kept for their memory.
  std::vector<Command> commands_;
  Imprint imprint_;
  v1::Frame frame_;
  std::string frame_bytes_;
};

}  // namespace camrig
