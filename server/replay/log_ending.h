#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "replay/log_composer.h"

namespace camrig {

// A room as one log leaves it.
struct LogEnding {
  Tick tick = 0;
  bool is_closed = false;  // No tick ran after that one.
  // Its history, as this build would log it, up to a checkpoint at `tick`. None if it is empty.
  LogEntries entries;
  bool is_whole = false;  // They start with the room's first tick, or else at a checkpoint.
  // These put movers where their targets are, if the movers' own state could not be had.
  std::vector<Action> repairs;
  std::vector<std::string> losses;  // For people: how it may differ from the room that ran.
};

// Runs the last checkpoint, the history before it and the commands after it. A damaged log is
// recovered in memory first. Nothing, if it ends before its opening does. `log` must be able to
// seek.
Result<std::optional<LogEnding>> read_ending(std::istream& log);

// What the header says, or failing that an early copy of it.
Result<LogOrigin> find_origin(std::istream& log);

}  // namespace camrig
