#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "math/types.h"

namespace camrig {

// Something that happened. `Event` in camrig.proto explains each field.
struct Event {
  Seconds time = 0;  // Room time.
  std::string kind;
  std::string subject;  // Either of these may be empty.
  std::string other;
  double priority = 1;
  double impulse = 0;
  std::optional<Vec3> position;
};

// A room's recent events, in order of time and then of arrival.
class Events {
 public:
  void add(Event event);
  void forget_before(Seconds time);

  // Those after `from`, up to and including `to`. It holds until the next change.
  [[nodiscard]] std::span<const Event> between(Seconds from, Seconds to) const;

  [[nodiscard]] std::size_t size() const { return events_.size(); }

 private:
  std::vector<Event> events_;
};

}  // namespace camrig
