#pragma once

#include <functional>

#include "service/served_room.h"

namespace camrig::v1 {
class Record;
class ServerMessage;
}  // namespace camrig::v1

namespace camrig {

// Passes a request on to the room's journal. Unless it is refused at once, `answer` is called in a
// later tick.
Result<> request_recording(const v1::Record& request, ServedRoom& room,
                           std::function<void(Result<v1::ServerMessage>)> answer);

}  // namespace camrig
