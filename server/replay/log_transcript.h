#pragma once

#include "replay/log_composer.h"
#include "replay/tick_scribe.h"

namespace camrig {

// The log of a room that waits on no clock, written as it runs and in the caller's thread. The same
// commands and ticks give the same bytes. After an error it must not be used again.
class LogTranscript {
 public:
  // `start_unix` is the wall clock at room time 0.
  LogTranscript(mcap::Sink sink, std::string room, const RoomSettings& settings,
                mcap::Nanos start_unix);

  // These are as in `Journal`.
  void applied(const Command& command) { scribe_.note(command); }
  Result<> stepped(const Room& room);

  Result<> finish() { return composer_.finish(); }

 private:
  LogOrigin origin_;
  TickScribe scribe_{true};
  LogComposer composer_;
  Seconds checkpoint_at_ = kCheckpointSeconds;
};

}  // namespace camrig
