#pragma once

#include <span>
#include <vector>

#include "service/served_room.h"

namespace camrig {

// Rooms by when their next tick is due. Each has a phase of its own, so a thread wakes about once
// for each room's tick, and must not look at every room when it does.
class TickSchedule {
 public:
  // At its present deadline.
  void add(ServedRoom& room);
  void remove(const ServedRoom& room);

  [[nodiscard]] Seconds next_deadline() const {
    return heap_.empty() ? kUnlimited : heap_.front().deadline;
  }
  // Removes those that are due, and gives them in order of name. It is valid until the next call.
  std::span<ServedRoom* const> take_due(Seconds now);

 private:
  struct Entry {
    Seconds deadline = 0;
    ServedRoom* room = nullptr;
  };

  std::vector<Entry> heap_;  // The soonest is first.
  std::vector<ServedRoom*> due_;
};

}  // namespace camrig
