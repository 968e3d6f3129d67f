#pragma once

#include "camrig/v1/log.pb.h"
#include "room/room.h"

namespace camrig {

// Films a log's world again with cameras of its own choosing. Under `RerunScope::World` the room
// has no cameras but those that a retaker puts there. `logged` are the log's, which are never
// stepped.
class Retaker {
 public:
  virtual ~Retaker() = default;

  // What the room's history is being made from, before the cameras start.
  virtual void recall(const v1::LogTick& tick) = 0;
  virtual void recall(const v1::LogCheckpoint& checkpoint) = 0;

  // Whether the cameras are to be given the log's state at the next checkpoint too.
  [[nodiscard]] virtual bool wants_restart() const = 0;

  // These three make a tick. If `afresh`, the log's cameras have just been given their state: at
  // the first tick after a rewind, at the first checkpoint after a gap, and when it wants.
  virtual void begin_tick(Room& room, Tick tick, const Cameras& logged, bool afresh) = 0;
  // `logged` have had the command. The room has not.
  virtual void apply(Room& room, const Command& command, const Cameras& logged) = 0;
  // The room is about to retrace `imprint`.
  virtual void end_tick(const Room& room, Tick tick, Imprint& imprint) = 0;
};

}  // namespace camrig
