#pragma once

#include <optional>
#include <span>

#include "replay/log_composer.h"
#include "replay/tick_scribe.h"

namespace camrig {

// Writes a reshoot as a log that stands alone, on the clocks of the original. All that comes before
// its first tick is kept in memory, and becomes its history.
class ReshotLog {
 public:
  ReshotLog(mcap::Sink sink, const LogOrigin& original, Tick first);

  // These are as in `Retaker`.
  void recall(const v1::LogTick& tick);
  void recall(v1::LogCheckpoint checkpoint);
  Result<> begin_tick(const Room& room, Tick tick, bool afresh);

  void applied(const Command& command) { scribe_.note(command); }
  void retracing(const Imprint& imprint) { scribe_.note_retraced(imprint); }
  // `gaps` came before this tick. `poses`, unless null, are written in place of the room's, and
  // must follow a gap with no restart since.
  Result<> stepped(const Room& room, std::span<const v1::LogGap> gaps, const v1::Frame* poses);

  Result<> finish();

 private:
  Result<> open(const Room& room);
  void set_last_checkpoint(Tick tick, LogEntry::Checkpoint checkpoint);

  mcap::Sink sink_;
  Tick first_;
  bool original_is_this_build_;
  LogOpening opening_;
  TickScribe scribe_{true};
  std::optional<LogComposer> composer_;  // From the first tick.
  Seconds checkpoint_at_ = 0;
};

}  // namespace camrig
