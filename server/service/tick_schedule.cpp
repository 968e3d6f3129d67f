#include "service/tick_schedule.h"

#include <algorithm>
#include <functional>

namespace camrig {

void TickSchedule::add(ServedRoom& room) {
  heap_.push_back({room.next_deadline(), &room});
  std::ranges::push_heap(heap_, std::greater(), &Entry::deadline);
}

void TickSchedule::remove(const ServedRoom& room) {
  std::erase_if(heap_, [&](const Entry& entry) { return entry.room == &room; });
  std::ranges::make_heap(heap_, std::greater(), &Entry::deadline);
}

std::span<ServedRoom* const> TickSchedule::take_due(Seconds now) {
  due_.clear();
  while (!heap_.empty() && heap_.front().deadline <= now) {
    due_.push_back(heap_.front().room);
    std::ranges::pop_heap(heap_, std::greater(), &Entry::deadline);
    heap_.pop_back();
  }
  // By deadline, a room that is overloaded would always go before those that keep up.
  std::ranges::sort(due_, {}, &ServedRoom::name);
  return due_;
}

}  // namespace camrig
