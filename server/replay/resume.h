#pragma once

#include <span>
#include <string>
#include <vector>

#include "replay/log_composer.h"
#include "replay/log_folder.h"
#include "room/journal.h"

namespace camrig {

// What a resumed room's journal takes over, so that its first file stands alone.
struct LogPast {
  LogEntries entries;  // As in `LogEnding`.
  bool is_whole = false;
  LogLineage latest;  // In the folder.
};

// A room that its logs can bring back.
struct LoggedRoom {
  std::string name;
  RoomSettings settings;  // As logged.
  Seconds spectator_delay = 0;
  Resumption resumption;  // Without its room, which `rebuild_room` makes.
};

// The rooms of the server that last recorded to these logs, and of those that it resumed, by name.
// Whatever cannot be resumed is left out, with a warning in the program's log.
std::vector<LoggedRoom> read_logged_rooms(std::span<const NamedLog> logs, mcap::Nanos wall_clock);

// The room that a reader will make from a file that opens with `past`. Null if it is empty.
Result<std::shared_ptr<Room>> rebuild_room(const LogPast& past, const RoomSettings& settings);

// The highest `LogLineage::opening` in these logs.
std::uint64_t latest_opening(std::span<const NamedLog> logs);

}  // namespace camrig
