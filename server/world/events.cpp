#include "world/events.h"

#include <algorithm>

namespace camrig {

void Events::add(Event event) {
  const auto place = std::ranges::upper_bound(events_, event.time, {}, &Event::time);
  events_.insert(place, std::move(event));
}

void Events::forget_before(Seconds time) {
  events_.erase(events_.begin(), std::ranges::lower_bound(events_, time, {}, &Event::time));
}

std::span<const Event> Events::between(Seconds from, Seconds to) const {
  const auto first = std::ranges::upper_bound(events_, from, {}, &Event::time);
  return {first, std::ranges::upper_bound(first, events_.end(), to, {}, &Event::time)};
}

}  // namespace camrig
