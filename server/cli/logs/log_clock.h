#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.h"
#include "replay/log_player.h"

namespace camrig::v1 {
class Timeline;
}

// A log's times as people type and read them: room time, or the time of day.
namespace camrig {

// What every option that names a moment takes, for its help.
inline constexpr std::string_view kTimeSpellings =
    "room time (723.5, 12m3s), start, end, -5 (before the end) or time of day (12:03)";

// As typed. Empty for the log's own start or end.
struct LogStretch {
  std::string from;
  std::string to;

  [[nodiscard]] bool is_whole() const { return from.empty() && to.empty(); }
};

// A bake's log has none, nor has a live room's history.
inline bool has_wall_clock(const LogOrigin& origin) {
  return origin.start_unix != 0;
}

// Local time, as 2026-03-14T12:03:00.250+01:00, which `LogClock` also reads.
std::string wall_clock_text(const LogOrigin& origin, Tick tick);
// The same, of the tick that is nearest to a room time.
std::string wall_clock_near(const LogOrigin& origin, Seconds time);

// "from 0.017 to 60.000 s", and the same on the wall clock if there is one.
std::string span_text(const LogOrigin& origin, LogSpan span);

// Reads times against one log. A time that it does not have is `NotFound`. `option` is for errors.
class LogClock {
 public:
  // It asks the player for its span, so that must then be rewound or sought.
  static Result<LogClock> of(LogPlayer& player);
  // Of the log or the history that a server has.
  static LogClock of(const v1::Timeline& timeline, std::uint32_t tick_rate);

  [[nodiscard]] const LogOrigin& origin() const { return origin_; }
  [[nodiscard]] LogSpan span() const { return span_; }

  // Room time, which may be outside the log.
  [[nodiscard]] Result<Seconds> time_at(std::string_view option, std::string_view typed) const;
  // The room time of the log's nearest tick.
  [[nodiscard]] Result<Seconds> tick_time_at(std::string_view option, std::string_view typed) const;

  // With `may_overhang`, a time of day may lie any way off, as it does for one log of several.
  [[nodiscard]] Result<LogSpan> ticks_of(const LogStretch& stretch, bool may_overhang) const;

 private:
  LogClock(LogOrigin origin, LogSpan span) : origin_(std::move(origin)), span_(span) {}

  [[nodiscard]] double rate() const { return origin_.settings.tick_rate; }
  [[nodiscard]] Seconds start() const { return static_cast<double>(span_.first) / rate(); }
  [[nodiscard]] Seconds end() const { return static_cast<double>(span_.last) / rate(); }
  [[nodiscard]] Tick nearest(Seconds time) const;

  [[nodiscard]] Result<Seconds> read(std::string_view option, std::string_view typed) const;
  [[nodiscard]] std::optional<Seconds> in_room_time(std::string_view text) const;
  [[nodiscard]] std::optional<Seconds> on_wall_clock(const std::string& text) const;

  [[nodiscard]] bool is_about(Seconds time, std::string_view typed) const;
  [[nodiscard]] bool is_slip(Seconds time, std::string_view typed) const;
  [[nodiscard]] Failure outside(std::string_view option, std::string_view typed) const;

  LogOrigin origin_;
  LogSpan span_;
};

}  // namespace camrig
