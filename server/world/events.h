#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "math/state_hash.h"
#include "math/types.h"
#include "world/source_clock.h"

namespace camrig {

// When a sender says that an event happened.
struct EventStamp {
  std::string clock;
  Seconds time = 0;     // On that clock.
  Seconds arrival = 0;  // Room time.
  bool mapped = false;  // If not, the clock was not known, and the event lies at its arrival.

  void keep(Archive& archive) { archive.keep(clock, time, arrival, mapped); }
};

// Something that happened. `Event` in camrig.proto explains each field.
struct Event {
  Seconds time = 0;  // Room time.
  std::string kind;
  std::string subject;  // Either of these may be empty.
  std::string other;
  double priority = 1;
  double impulse = 0;
  std::optional<Vec3> position;
  std::optional<EventStamp> stamp;

  void keep(Archive& archive) {
    archive.keep(time, kind, subject, other, priority, impulse, position, stamp);
  }
};

// A room's recent events, in order of time and then of arrival.
class Events {
 public:
  void add(Event event);
  // As `add`, at the time that `event.stamp` gives, and within the room's limits. `clock` is null
  // if no sample has used it yet. An event says nothing about the delay of the network, since it
  // may be sent late or ahead of time, so the clock learns nothing from it.
  Result<> admit(Event event, const SourceClock* clock);

  // Call when a clock has been mapped afresh. Moves the events that were waiting for it, and those
  // that overtook its first sample after a restart or a pause.
  void remap(std::string_view name, const SourceClock& clock);

  // It may keep some for a while longer.
  void forget_before(Seconds time);

  // Those after `from`, up to and including `to`. It holds until the next change.
  [[nodiscard]] std::span<const Event> between(Seconds from, Seconds to) const;

  [[nodiscard]] std::size_t size() const { return events_.size(); }

  // No event with an impulse lies later than this.
  [[nodiscard]] Seconds last_impulse() const { return last_impulse_; }

  // Covers every event so far.
  void hash(StateHash& hash) const { hash.add(history_.value()); }

  // Keeps only those after `time`. Loading leaves earlier ones in place.
  void keep_after(Seconds time, Archive& archive);

 private:
  void note_impulse(const Event& event);

  std::vector<Event> events_;
  Seconds last_impulse_ = -std::numeric_limits<Seconds>::infinity();
  StateHash history_;
};

}  // namespace camrig
