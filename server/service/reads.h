#pragma once

#include "service/show.h"

namespace camrig::v1 {
class ClientMessage;
class GetTimeline;
class ServerMessage;
}  // namespace camrig::v1

// The requests that change nothing, and whose answers can be long.
namespace camrig {

bool is_read(const v1::ClientMessage& message);

Result<> check_timeline_request(const v1::GetTimeline& request, const ShowView& show);

// `message` is a read. A description is left without the names of rooms.
Result<> answer_read(const v1::ClientMessage& message, const ShowView& show, Frame frame,
                     v1::ServerMessage& reply);

}  // namespace camrig
