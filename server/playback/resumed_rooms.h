#pragma once

#include <span>
#include <vector>

#include "replay/log_folder.h"
#include "service/service.h"

namespace camrig {

// The rooms that a server starts with under `--resume`: those that `logs` left, and the rest of
// `scenes`. `wall_clock` is in nanoseconds since 1970. The result can start one service.
//
// A log says what is in a room, its tick rate, and its spectators' delay if no scene gives it one.
// All other settings are its scene's, or else `usual`. A scene fills its room only if the log left
// that empty.
std::vector<StartingRoom> resume_rooms(std::span<const NamedLog> logs, mcap::Nanos wall_clock,
                                       std::vector<StartingRoom> scenes = {},
                                       const RoomSettings& usual = {});

}  // namespace camrig
