#pragma once

#include "service/rooms.h"
#include "service/session.h"

namespace camrig::v1 {
class ClientMessage;
class ServerMessage;
}  // namespace camrig::v1

namespace camrig {

// Does what one message asks, unless it `is_read`, and fills in `reply` if the message has an
// answer of its own.
Result<> handle_request(const v1::ClientMessage& message, Session& session, Rooms& rooms,
                        Seconds now, v1::ServerMessage& reply);

}  // namespace camrig
