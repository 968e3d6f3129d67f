#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "replay/log_player.h"

namespace camrig::v1 {
class Timeline;
}

namespace camrig {

// The times of a log that a server is playing, as its timeline gives them.
class ServedLog {
 public:
  ServedLog(const v1::Timeline& timeline, std::uint32_t tick_rate);

  // Room time, as `tick_at` reads it.
  [[nodiscard]] Result<Seconds> read(std::string_view option, std::string_view text) const;
  // As `time_at`: it is not moved to a tick of the log.
  [[nodiscard]] Result<Seconds> read_exactly(std::string_view option, std::string_view text) const;

  // As `wall_clock_text`.
  [[nodiscard]] std::string wall_clock(Seconds time) const;

 private:
  [[nodiscard]] Tick nearest_tick(Seconds time) const;

  LogOrigin origin_;
  LogSpan span_;
};

}  // namespace camrig
