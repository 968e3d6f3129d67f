#pragma once

#include <limits>
#include <memory>
#include <optional>

#include "base/limits.h"
#include "camrig/v1/log.pb.h"
#include "replay/log_composer.h"

namespace camrig {

// Every camera's pose, in the program's own frame. It reuses the memory of `out`.
void write_all_poses(const Room& room, v1::Frame& out);

// Serializes a room's ticks as they run.
class TickScribe {
 public:
  explicit TickScribe(bool with_poses, std::size_t checkpoint_bytes = limits::kLogTickBytes)
      : with_poses_(with_poses), most_checkpoint_bytes_(checkpoint_bytes) {}

  void note(const Command& command);
  // The room retraces this tick, and does not step.
  void note_retraced(const Imprint& imprint);
  void note_last(const Room& room);
  // Takes the commands noted so far. Poses, or a checkpoint's state, are left out if too large for
  // a log. If the commands are, it fails.
  Result<std::shared_ptr<const LogEntry>> finish_tick(const Room& room, bool with_checkpoint);

  // What the room kept at that tick.
  [[nodiscard]] Seconds history() const { return imprint_.history; }

  [[nodiscard]] LogEntry::Checkpoint checkpoint_of(const Room& room);
  // Some checkpoint has had only an outline.
  [[nodiscard]] bool has_left_out_state() const { return has_left_out_state_; }

 private:
  bool with_poses_;
  std::size_t most_checkpoint_bytes_;
  // With this many cameras and targets, the state would hold up a tick only to be thrown away.
  std::size_t too_many_things_ = std::numeric_limits<std::size_t>::max();
  bool has_left_out_state_ = false;
  // The last of this tick. No other command reads the level, so its place among them is free.
  std::optional<Command> level_change_;
  // These are kept for their memory.
  v1::LogTick tick_;
  v1::Frame frame_;
  Imprint imprint_;
};

}  // namespace camrig
