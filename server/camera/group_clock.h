#pragma once

#include <optional>

#include "world/track.h"

namespace camrig {

// The time in which a group's members join, fade and leave. It only goes forwards, whichever way
// the playhead runs, and is room time until that first turns round.
class GroupClock {
 public:
  [[nodiscard]] Seconds of(Seconds room_time) const {
    return backwards_ ? origin_ - room_time : room_time - origin_;
  }
  [[nodiscard]] Seconds room_time(Seconds time) const {
    return backwards_ ? origin_ - time : time + origin_;
  }
  [[nodiscard]] bool is_backwards() const { return backwards_; }

  // `time` stays the instant that it is.
  void turn_at(Seconds time) {
    const Seconds there = room_time(time);
    backwards_ = !backwards_;
    origin_ = backwards_ ? time + there : there - time;
  }
  void restart() { origin_ = 0; }

  // Nothing, for a null track.
  [[nodiscard]] std::optional<Sighting> read(const Track* track, Seconds time,
                                             Track::Cursor& cursor) const {
    std::optional<Sighting> seen =
        track != nullptr ? track->at(room_time(time), cursor) : std::nullopt;
    if (backwards_ && seen) {
      seen->velocity = -seen->velocity;
    }
    return seen;
  }

  void keep(Archive& archive) { archive.keep(origin_, backwards_); }

 private:
  Seconds origin_ = 0;
  bool backwards_ = false;
};

}  // namespace camrig
