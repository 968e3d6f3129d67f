#pragma once

#include <cstdint>
#include <optional>

#include "math/archive.h"
#include "math/types.h"

namespace camrig {

// Maps a feeder's clock onto room time, so that the least delayed of its messages lands at its time
// of arrival. Drift is slewed out; a clock that restarts, leaps or pauses is mapped afresh.
class SourceClock {
 public:
  // No two of a room's clocks, past or present, have the same `serial`.
  explicit SourceClock(std::uint32_t serial = 0) : serial_(serial) {}

  // Learns from one message, and returns its room time.
  Seconds map(Seconds stamp, Seconds arrival);

  // These need at least one message.
  [[nodiscard]] Seconds to_source(Seconds room_time) const { return room_time - offset_; }
  [[nodiscard]] Seconds to_room(Seconds stamp) const { return stamp + offset_; }
  [[nodiscard]] Seconds last_heard() const { return last_arrival_; }

  // Counts the times that the clock has been mapped afresh, from 1.
  [[nodiscard]] std::uint32_t epoch() const { return epoch_; }
  // Stamps can be compared only if this was the same for both. It is never 0.
  [[nodiscard]] std::uint64_t mapping() const { return (std::uint64_t{serial_} << 32U) | epoch_; }

  void keep(Archive& archive) {
    archive.keep(offset_, newest_stamp_, last_arrival_, late_since_, serial_, epoch_, window_start_,
                 least_now_, least_before_);
  }

 private:
  bool has_broken(Seconds stamp, Seconds arrival);
  void slew(Seconds stamp, Seconds arrival);

  Seconds offset_ = 0;  // Room time minus source time.
  Seconds newest_stamp_ = 0;
  Seconds last_arrival_ = 0;
  std::optional<Seconds> late_since_;
  std::uint32_t serial_;
  std::uint32_t epoch_ = 0;

  // The least of arrival minus stamp, in the present window and the one before.
  Seconds window_start_ = 0;
  Seconds least_now_ = 0;
  Seconds least_before_ = 0;
};

}  // namespace camrig
