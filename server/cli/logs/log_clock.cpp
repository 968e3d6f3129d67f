#include "cli/logs/log_clock.h"

#include <algorithm>
#include <cmath>
#include <ctime>

#include <fmt/chrono.h>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "cli/common_options.h"
#include "files/tables/cells.h"

namespace camrig {
namespace {

constexpr Seconds kSecondsInMinute = 60;
constexpr Seconds kSecondsInDay = 86400;

std::tm local_time_of(mcap::Nanos time) {
  return fmt::localtime(static_cast<std::time_t>(time / mcap::kNanosPerSecond));
}

Tick tick_near(const LogOrigin& origin, Seconds time) {
  constexpr Seconds kCentury = 3e9;
  return static_cast<Tick>(std::round(std::clamp(time, 0.0, kCentury) * origin.settings.tick_rate));
}

bool is_time_of_day(std::string_view text) {
  return text.find(':') != std::string_view::npos;
}

bool has_date(std::string_view text) {
  return text.find('-') < text.find(':');
}

// How long a time of day lasts: 12:03 is a minute, 12:03:15 a second, and 12:03:15.0 an instant.
Seconds length_of_named_time(std::string_view typed) {
  if (!is_time_of_day(typed)) {
    return 0;
  }
  std::string_view rest = typed.substr(typed.find(':') + 1);
  rest = rest.substr(0, rest.find_first_of("zZ+- "));
  if (rest.find_first_of(".,") != std::string_view::npos) {
    return 0;
  }
  return is_time_of_day(rest) ? 1 : kSecondsInMinute;
}

// 12:03 as 12m03s, and 1:12:03 as 1h12m03s.
std::string as_stopwatch_time(std::string text) {
  for (const char unit : {'m', 'h'}) {
    if (const std::size_t colon = text.rfind(':'); colon != std::string::npos) {
      text[colon] = unit;
    }
  }
  return text + 's';
}

}  // namespace

std::string wall_clock_text(const LogOrigin& origin, Tick tick) {
  constexpr mcap::Nanos kNanosPerMilli = 1'000'000;
  const mcap::Nanos time = origin.nanos_of(tick);
  const std::tm local = local_time_of(time);
  const auto minutes = std::abs(local.tm_gmtoff) / 60;
  const std::string zone = minutes == 0
                               ? "Z"
                               : fmt::format("{}{:02}:{:02}", local.tm_gmtoff < 0 ? '-' : '+',
                                             minutes / 60, minutes % 60);
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}{}", local,
                     time % mcap::kNanosPerSecond / kNanosPerMilli, zone);
}

std::string wall_clock_near(const LogOrigin& origin, Seconds time) {
  return wall_clock_text(origin, tick_near(origin, time));
}

std::string span_text(const LogOrigin& origin, LogSpan span) {
  const double rate = origin.settings.tick_rate;
  std::string text = fmt::format("from {:.3f} to {:.3f} s", static_cast<double>(span.first) / rate,
                                 static_cast<double>(span.last) / rate);
  if (has_wall_clock(origin)) {
    text += fmt::format(", which is {} to {}", wall_clock_text(origin, span.first),
                        wall_clock_text(origin, span.last));
  }
  return text;
}

Result<LogClock> LogClock::of(LogPlayer& player) {
  const auto found = player.span();
  CAMRIG_TRY(found);
  const std::optional<LogSpan>& span = *found;
  if (!span) {
    return fail(ErrorCode::NotFound, "the log has no ticks");
  }
  return LogClock(player.origin(), *span);
}

LogClock LogClock::of(const v1::Timeline& timeline, std::uint32_t tick_rate) {
  LogOrigin origin;
  origin.settings.tick_rate = tick_rate;
  origin.start_unix = static_cast<mcap::Nanos>(timeline.unix_time() * mcap::kNanosPerSecond);
  return {origin, {tick_near(origin, timeline.start()), tick_near(origin, timeline.end())}};
}

Result<Seconds> LogClock::time_at(std::string_view option, std::string_view typed) const {
  const Result<Seconds> time = read(option, typed);
  CAMRIG_TRY(time);
  if (is_slip(*time, typed)) {
    return outside(option, typed);
  }
  return std::max(*time, 0.0);
}

Result<Seconds> LogClock::tick_time_at(std::string_view option, std::string_view typed) const {
  const Result<Seconds> time = read(option, typed);
  CAMRIG_TRY(time);
  if (!is_about(*time, typed)) {
    return outside(option, typed);
  }
  return static_cast<double>(nearest(*time)) / rate();
}

Result<LogSpan> LogClock::ticks_of(const LogStretch& stretch, bool may_overhang) const {
  const auto from = read("--from", stretch.from.empty() ? "start" : stretch.from);
  CAMRIG_TRY(from);
  const auto to = read("--to", stretch.to.empty() ? "end" : stretch.to);
  CAMRIG_TRY(to);
  const Seconds length = length_of_named_time(stretch.to);
  const Seconds last = length > 0 ? (std::ceil((*to + length) * rate()) - 1) / rate() : *to;
  const Seconds half_tick = 0.5 / rate();
  if (*from > end() + half_tick || (!may_overhang && is_slip(*from, stretch.from))) {
    return outside("--from", stretch.from);
  }
  if (last < start() - half_tick || (!may_overhang && is_slip(*to, stretch.to))) {
    return outside("--to", stretch.to);
  }
  if (nearest(*from) > nearest(last)) {
    return invalid("--to {} is before --from {}", quote(stretch.to), quote(stretch.from));
  }
  return LogSpan{nearest(*from), nearest(last)};
}

Tick LogClock::nearest(Seconds time) const {
  return static_cast<Tick>(std::round(std::clamp(time, start(), end()) * rate()));
}

// It may be outside the log.
Result<Seconds> LogClock::read(std::string_view option, std::string_view typed) const {
  const std::string text = lower_case(typed);
  const bool is_wall_clock = is_time_of_day(text);
  if (is_wall_clock && !has_wall_clock(origin_)) {
    return fail(ErrorCode::NotFound,
                "{} {} is a time of day, which a baked log lacks, as does a live room: write room "
                "time as 12m3s",
                option, quote(typed));
  }
  const std::optional<Seconds> time = is_wall_clock ? on_wall_clock(text) : in_room_time(text);
  if (!time) {
    return invalid(
        "{} {} is not a time: write room time as 723.5 or 12m3.5s, start, end, -5 for before the "
        "end, or a time of day as 12:03, 12:03:15Z or 2026-03-14T12:03:15+01:00",
        option, quote(typed));
  }
  if (is_wall_clock && !has_date(text) && *time + kSecondsInDay <= end()) {
    return invalid("{} {} comes more than once in the log, so add its date; it runs {}", option,
                   quote(typed), span_text(origin_, span_));
  }
  return *time;
}

std::optional<Seconds> LogClock::in_room_time(std::string_view text) const {
  if (text == "start" || text == "end") {
    return text == "start" ? start() : end();
  }
  const std::optional<Seconds> time = parse_seconds(text);
  return time && text.starts_with('-') ? end() + *time : time;
}

std::optional<Seconds> LogClock::on_wall_clock(const std::string& text) const {
  const std::size_t zone_at = std::min(text.find_first_of("z+- ", text.find(':')), text.size());
  const std::string clock = text.substr(0, zone_at);
  const std::string seconds = std::ranges::count(clock, ':') == 1 ? ":00" : "";
  const std::optional<Seconds> parsed = parse_date_time(clock + seconds + text.substr(zone_at));
  if (!parsed) {
    return std::nullopt;
  }
  const auto offset =
      zone_at < text.size() ? 0 : local_time_of(origin_.nanos_of(span_.first)).tm_gmtoff;
  const Seconds time = *parsed - static_cast<double>(offset) -
                       (static_cast<double>(origin_.start_unix) / mcap::kNanosPerSecond);
  // The first such time that is not well before the log.
  const Seconds spare = std::max(kSecondsInMinute, (kSecondsInDay - (end() - start())) / 2);
  const double days = has_date(text) ? 0 : std::ceil((start() - spare - time) / kSecondsInDay);
  return time + (days * kSecondsInDay);
}

// People name a moment by its minute, and the log may start within that.
bool LogClock::is_about(Seconds time, std::string_view typed) const {
  const Seconds slack = is_time_of_day(typed) ? kSecondsInMinute : 1;
  return time >= start() - slack && time <= end() + slack;
}

// A time of day that is far off is more likely a slip than a wish for the log's own end.
bool LogClock::is_slip(Seconds time, std::string_view typed) const {
  return is_time_of_day(typed) && !is_about(time, typed);
}

Failure LogClock::outside(std::string_view option, std::string_view typed) const {
  const std::string stopwatch = as_stopwatch_time(std::string(typed));
  const std::optional<Seconds> meant = parse_seconds(stopwatch);
  const bool may_be_meant = is_time_of_day(typed) && meant && *meant >= start() && *meant <= end();
  return fail(ErrorCode::NotFound, "{} {} is outside the log; it runs {}{}", option, quote(typed),
              span_text(origin_, span_),
              may_be_meant ? ". A colon means a time of day: write room time as " + stopwatch : "");
}

}  // namespace camrig
