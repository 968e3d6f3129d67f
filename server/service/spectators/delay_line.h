#pragma once

#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "room/room.h"

namespace camrig {

// A live room as it was a while ago. It is a second room, which is given each command and each
// tick's imprint only once they are old enough. Nothing that reads it can learn anything newer,
// however the live room has since mended its tracks or mapped its clocks.
class DelayLine {
 public:
  // The delay is rounded up to whole ticks. `live` may have run already, as a resumed room has. Its
  // history is then taken from `past`, a copy of it to be moved from, unless that is null.
  DelayLine(const Room& live, Seconds delay, std::shared_ptr<Room> past);

  // Fails if holding `action` would take more than `most_bytes` in all.
  [[nodiscard]] Result<> check_room_for(const Action& action, std::size_t most_bytes) const;
  // The live room has accepted it. Of a camera's commands, only setting and removing are kept.
  void push(const Command& command);
  // For a camera that was no secret before the room opened.
  void list_at_once(const SetCamera& camera) { std::ignore = listed_.set(camera); }
  // Follows each step of the live room. Returns the work done, as `Show::step` counts it.
  std::size_t follow(const Room& live);

  [[nodiscard]] Seconds delay() const { return room_.time_of(ticks_); }
  // The room time up to which it knows the live room. It starts below 0.
  [[nodiscard]] Seconds horizon() const { return horizon_; }
  // It has no cameras.
  [[nodiscard]] const Room& room() const { return room_; }
  // The cameras as they were set up. They never run.
  [[nodiscard]] const Cameras& listed() const { return listed_; }

  // Those that it has finished with, for freeing where that holds up no tick.
  std::vector<std::shared_ptr<const Level>> take_old_levels() {
    return std::exchange(old_levels_, {});
  }

 private:
  struct Step {
    Tick tick = 0;
    Imprint imprint;
  };
  struct SavedWorld {
    std::string bytes;  // Only the newest of each history.
    std::shared_ptr<Room> past;
  };
  struct Entry {
    Seconds time = 0;
    std::size_t bytes = 0;
    std::variant<Command, Step, SavedWorld> what;
  };

  void hold(Entry entry);
  void release(const Command& command);
  void release(const SavedWorld& saved);

  Room room_;
  Cameras listed_;
  Tick ticks_;
  Seconds horizon_;
  // In the order in which they reached the live room, which is not quite that of their times.
  std::deque<Entry> held_;
  std::size_t held_bytes_ = 0;
  Imprint spare_;  // The last one released, for its memory.
  std::vector<std::shared_ptr<const Level>> old_levels_;
};

}  // namespace camrig
