#pragma once

#include <functional>
#include <memory>
#include <string>

#include "room/command.h"
#include "room/room.h"

namespace camrig {

// Hears all that happens to one room, from its opening: enough to run it again. It is called on the
// tick thread, so it must never wait.
class Journal {
 public:
  virtual ~Journal() = default;

  // The room accepted `command`.
  virtual void applied(const Command& command) = 0;
  // The room ran a tick.
  virtual void stepped(const Room& room) = 0;
};

// Makes the journal of a room as it opens. The journal is destroyed when the room closes.
using JournalFactory =
    std::function<std::unique_ptr<Journal>(const std::string& room_name, const RoomSettings&)>;

}  // namespace camrig
