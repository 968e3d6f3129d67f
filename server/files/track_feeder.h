#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/result.h"
#include "files/tables/track_table.h"
#include "room/room.h"

namespace camrig {

// Times this close are one instant: it is the last digit of most stamps, and about the resolution
// of a double that holds epoch seconds.
inline constexpr Seconds kSameInstant = 1e-6;

// Rounding must not put something just after the tick that it is meant for, or just before.
Seconds snapped_to_tick(Seconds time, const Room& room);

// Gives a room a table's samples ahead of time, so that it never has to extrapolate, yet only a few
// at once, because a track's history is bounded. Room time 0 is the table's start.
class TrackFeeder {
 public:
  // Gives the room a command.
  using Apply = std::function<Result<>(const Command&)>;

  // `tracks` must outlive the feeder.
  explicit TrackFeeder(const TrackTable& tracks);

  // Call this before each step. Afterwards the room has every sample up to the tick's time, and
  // no target is there before its first. It must be the same room each time.
  Result<> feed_for(Tick tick, const Room& room, const Apply& apply);

 private:
  bool has_fed_past(Seconds time, std::uint16_t target, const Room& room);
  Result<> feed_next_of(std::uint16_t target, const Room& room, const Apply& apply);

  const TrackTable* tracks_;
  // Indices of samples. Past a target's last, they are the number of samples.
  std::vector<std::uint32_t> successor_;  // By sample: the next of the same target.
  std::vector<std::uint32_t> unfed_;      // By target: the first that the room does not have.
  std::uint32_t due_ = 0;                 // The first that room time has not reached.

  // By target: its track in the room, once it has one. That lasts until its last sample is fed.
  std::vector<const Track*> fed_;
  Command feed_{FeedTargets{.updates = {{}}}};  // Of one sample. Kept for its memory.
};

}  // namespace camrig
