#include "world/events.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"

namespace camrig {
namespace {

// A clock that has been silent for longer may have restarted.
constexpr Seconds kClockSilence = 1;

// An event that came longer than this before a clock was mapped afresh belongs to its last run.
constexpr Seconds kEventHeadStart = 5;

bool is_better_mapping(const Event& event, const EventStamp& stamp, const SourceClock& clock) {
  const Seconds distance = std::abs(clock.to_room(stamp.time) - stamp.arrival);
  if (!stamp.mapped) {
    return distance <= limits::kEventReachSeconds;
  }
  return clock.last_heard() - stamp.arrival <= kEventHeadStart &&
         distance < std::abs(event.time - stamp.arrival);
}

}  // namespace

void Events::add(Event event) {
  history_.add(event.time, std::string_view(event.kind), std::string_view(event.subject),
               std::string_view(event.other), event.priority, event.impulse, event.position);
  note_impulse(event);
  const auto place = std::ranges::upper_bound(events_, event.time, {}, &Event::time);
  events_.insert(place, std::move(event));
}

void Events::note_impulse(const Event& event) {
  if (event.impulse > 0) {
    last_impulse_ = std::max(last_impulse_, event.time);
  }
}

Result<> Events::admit(Event event, const SourceClock* clock) {
  if (events_.size() >= limits::kEventsPerRoom) {
    return over_limit(
        "events",
        "the room is at its limit of {} events, counting all that its history still holds",
        limits::kEventsPerRoom);
  }
  if (event.stamp && clock != nullptr) {
    EventStamp& stamp = *event.stamp;
    const Seconds ahead = clock->to_room(stamp.time) - stamp.arrival;
    stamp.mapped = std::abs(ahead) <= limits::kEventReachSeconds;
    if (stamp.mapped) {
      event.time = clock->to_room(stamp.time);
    } else if (stamp.arrival - clock->last_heard() < kClockSilence) {
      return invalid_field("time",
                           "is {:.6g} s {} the targets' time, and the limit is {:g}; both must be "
                           "seconds on the same clock",
                           std::abs(ahead), ahead > 0 ? "after" : "before",
                           limits::kEventReachSeconds);
    }
  }
  add(std::move(event));
  return {};
}

void Events::remap(std::string_view name, const SourceClock& clock) {
  bool moved = false;
  for (Event& event : events_) {
    if (event.stamp && event.stamp->clock == name &&
        is_better_mapping(event, *event.stamp, clock)) {
      event.time = clock.to_room(event.stamp->time);
      event.stamp->mapped = moved = true;
      history_.add(event.time);
      note_impulse(event);
    }
  }
  if (moved) {
    std::ranges::stable_sort(events_, {}, &Event::time);
  }
}

void Events::forget_before(Seconds time) {
  // Erasing moves all that stay, so it is done a second's worth at a time.
  if (events_.empty() || events_.front().time >= time - 1) {
    return;
  }
  const auto old_end = std::ranges::lower_bound(events_, time, {}, &Event::time);
  // One that has only lately come may yet be remapped.
  const auto is_settled = [&](const Event& event) {
    return !event.stamp || event.stamp->arrival < time;
  };
  events_.erase(std::remove_if(events_.begin(), old_end, is_settled), old_end);
}

std::span<const Event> Events::between(Seconds from, Seconds to) const {
  const auto first = std::ranges::upper_bound(events_, from, {}, &Event::time);
  return {first, std::ranges::upper_bound(first, events_.end(), to, {}, &Event::time)};
}

void Events::keep_after(Seconds time, Archive& archive) {
  const auto first = std::ranges::upper_bound(events_, time, {}, &Event::time);
  std::vector<Event> recent(first, events_.end());
  archive.keep(recent, last_impulse_, history_);
  if (archive.is_loading()) {
    events_.erase(first, events_.end());
    events_.insert(events_.end(), recent.begin(), recent.end());
    archive.require(std::ranges::is_sorted(events_, {}, &Event::time));
  }
}

}  // namespace camrig
