#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "room/command.h"
#include "room/room.h"

namespace camrig {

// `Record` and `Recording` in camrig.proto explain these, and number the actions alike.
enum class RecordAction : std::uint8_t { Status, Start, Stop, Save };

struct RecordRequest {
  RecordAction action = RecordAction::Status;
  Seconds seconds = 0;
};

struct RecordingStatus {
  bool active = false;
  std::string file;
  std::string fault;
  std::uint32_t gaps = 0;
};

using RecordReply = std::function<void(const Result<RecordingStatus>&)>;

struct LogPast;

// Where a room takes up again, in a server that has been restarted.
struct Resumption {
  Seconds time = 0;             // Room time as it opens.
  Tick first_tick = 0;          // Later than any that a client has seen. It may not be due yet.
  std::shared_ptr<Room> room;   // As its log left it, to be moved from. Null if that was empty.
  std::vector<Action> actions;  // For the server to apply to that.
  std::shared_ptr<const LogPast> past;
  // Makes `room` again, for spectators who are kept behind it. It may be empty.
  std::function<std::shared_ptr<Room>()> copy_room;
};

// It has no camera, target, obstacle or level.
inline bool is_empty(const Room& room) {
  return room.cameras().all().empty() && room.targets().empty() && room.scenery().is_cleared();
}

// Hears all that happens to one room, from its opening: enough to run it again. It is called on the
// tick thread, so it must never wait.
class Journal {
 public:
  virtual ~Journal() = default;

  // These two come first, in this order. The delay is kept so that a restart cannot lose it.
  virtual void opened(Seconds /*spectator_delay*/) {}
  // The room does not start from nothing.
  virtual void resumed(const Resumption& /*resumption*/) {}
  // The room accepted `command`.
  virtual void applied(const Command& command) = 0;
  // The room ran a tick.
  virtual void stepped(const Room& room) = 0;
  // The room ran its last tick, which no client sees.
  virtual void closed(const Room& /*room*/) {}
  // `reply` is called once, from a later `stepped`, unless the room closes first.
  virtual void request(const RecordRequest& request, RecordReply reply) = 0;
};

// Makes the journal of a room as it opens. The journal is destroyed when the room closes.
using JournalFactory =
    std::function<std::unique_ptr<Journal>(const std::string& room_name, const RoomSettings&)>;

}  // namespace camrig
