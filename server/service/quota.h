#pragma once

#include "base/server_limits.h"
#include "room/room.h"
#include "service/session.h"

namespace camrig::v1 {
class ClientMessage;
}

namespace camrig {

// Refuses a request that would pass one of the server's limits on names, cameras, targets or
// history. A room knows only the fixed ones, so what it logs replays anywhere.
Result<> check_quota(const v1::ClientMessage& message, const Session& session,
                     const Limits& limits);

Result<> check_history(std::string_view room, const RoomSettings& settings, const Limits& limits);

}  // namespace camrig
