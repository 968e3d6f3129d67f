#include "cli/log_options.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <istream>

#include <CLI/CLI.hpp>
#include <fmt/chrono.h>

#include "base/text.h"
#include "files/tables/cells.h"

namespace camrig {
namespace {

constexpr Seconds kSecondsInMinute = 60;
constexpr Seconds kSecondsInDay = 86400;

std::tm local_time_of(mcap::Nanos time) {
  return fmt::localtime(static_cast<std::time_t>(time / mcap::kNanosPerSecond));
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

// A log's span in room time, and the reading of times against it.
class LogClock {
 public:
  LogClock(const LogOrigin& origin, LogSpan span) : origin_(&origin), span_(span) {}

  static Result<LogClock> of(LogPlayer& player) {
    const auto found = player.span();
    CAMRIG_TRY(found);
    const std::optional<LogSpan>& span = *found;
    if (!span) {
      return fail(ErrorCode::NotFound, "the log has no ticks");
    }
    return LogClock(player.origin(), *span);
  }

  [[nodiscard]] Seconds start() const { return static_cast<double>(span_.first) / rate(); }
  [[nodiscard]] Seconds end() const { return static_cast<double>(span_.last) / rate(); }

  // It may be outside the log.
  [[nodiscard]] Result<Seconds> read(std::string_view option, std::string_view typed) const {
    const std::string text = lower_case(typed);
    const bool is_wall_clock = is_time_of_day(text);
    const std::optional<Seconds> time = is_wall_clock ? on_wall_clock(text) : in_room_time(text);
    if (!time) {
      return invalid(
          "{} {} is not a time: write room time as 723.5 or 12m3.5s, start, end, -5 for before the "
          "end, or a time of day as 12:03, 12:03:15Z or 2026-03-14T12:03:15+01:00",
          option, quote(typed));
    }
    if (is_wall_clock && !has_date(text) && *time + kSecondsInDay <= end()) {
      return invalid("{} {} comes more than once in the log, so add its date; {}", option,
                     quote(typed), description());
    }
    return *time;
  }

  [[nodiscard]] Tick nearest(Seconds time) const {
    return static_cast<Tick>(std::round(std::clamp(time, start(), end()) * rate()));
  }

  [[nodiscard]] Failure outside(std::string_view option, std::string_view typed) const {
    if (is_time_of_day(typed) && origin_->start_unix == 0) {
      return no_clock_for(option, typed);
    }
    const std::string stopwatch = as_stopwatch_time(std::string(typed));
    const std::optional<Seconds> meant = parse_room_time(stopwatch);
    const bool may_be_meant =
        is_time_of_day(typed) && meant && *meant >= start() && *meant <= end();
    return fail(
        ErrorCode::NotFound, "{} {} is outside the log; {}{}", option, quote(typed), description(),
        may_be_meant ? ". A colon means a time of day: write room time as " + stopwatch : "");
  }

  // People name a moment by its minute, and the log may start within that.
  [[nodiscard]] bool is_about(Seconds time, std::string_view typed) const {
    const Seconds slack = is_time_of_day(typed) ? kSecondsInMinute : 1;
    return time >= start() - slack && time <= end() + slack;
  }

  // A time of day that is far off is more likely a slip than a wish for the log's own end.
  [[nodiscard]] bool is_slip(Seconds time, std::string_view typed) const {
    return is_time_of_day(typed) && !is_about(time, typed);
  }

  [[nodiscard]] Result<LogSpan> ticks_of(const LogStretch& stretch, bool forgives_slips) const {
    const auto from = read("--from", stretch.from.empty() ? "start" : stretch.from);
    CAMRIG_TRY(from);
    const auto to = read("--to", stretch.to.empty() ? "end" : stretch.to);
    CAMRIG_TRY(to);
    const Seconds length = length_of_named_time(stretch.to);
    const Seconds last = length > 0 ? (std::ceil((*to + length) * rate()) - 1) / rate() : *to;
    const Seconds half_tick = 0.5 / rate();
    if (*from > end() + half_tick || (!forgives_slips && is_slip(*from, stretch.from))) {
      return outside("--from", stretch.from);
    }
    if (last < start() - half_tick || (!forgives_slips && is_slip(*to, stretch.to))) {
      return outside("--to", stretch.to);
    }
    if (nearest(*from) > nearest(last)) {
      return invalid("--to {} is before --from {}", quote(stretch.to), quote(stretch.from));
    }
    return LogSpan{nearest(*from), nearest(last)};
  }

  [[nodiscard]] Result<Tick> tick_of(std::string_view option, std::string_view typed) const {
    const Result<Seconds> time = read(option, typed);
    CAMRIG_TRY(time);
    if (!is_about(*time, typed)) {
      return outside(option, typed);
    }
    return nearest(*time);
  }

 private:
  static bool has_date(std::string_view text) { return text.find('-') < text.find(':'); }

  [[nodiscard]] double rate() const { return origin_->settings.tick_rate; }

  [[nodiscard]] std::string description() const {
    const std::string span = fmt::format("it runs from {:.3f} to {:.3f} s", start(), end());
    return origin_->start_unix == 0
               ? span
               : fmt::format("{}, which is {} to {}", span, wall_clock_text(*origin_, span_.first),
                             wall_clock_text(*origin_, span_.last));
  }

  [[nodiscard]] std::optional<Seconds> in_room_time(std::string_view text) const {
    if (text == "start" || text == "end") {
      return text == "start" ? start() : end();
    }
    const bool counts_back = text.starts_with('-');
    text.remove_prefix(counts_back ? 1 : 0);
    const std::optional<Seconds> time = parse_room_time(text);
    if (text.empty() || !time || *time < 0) {
      return std::nullopt;
    }
    return counts_back ? end() - *time : *time;
  }

  [[nodiscard]] std::optional<Seconds> on_wall_clock(const std::string& text) const {
    const std::size_t zone_at = std::min(text.find_first_of("z+- ", text.find(':')), text.size());
    const std::string clock = text.substr(0, zone_at);
    const std::string seconds = std::ranges::count(clock, ':') == 1 ? ":00" : "";
    const std::optional<Seconds> parsed = parse_date_time(clock + seconds + text.substr(zone_at));
    if (!parsed) {
      return std::nullopt;
    }
    const auto offset =
        zone_at < text.size() ? 0 : local_time_of(origin_->nanos_of(span_.first)).tm_gmtoff;
    const Seconds time = *parsed - static_cast<double>(offset) -
                         (static_cast<double>(origin_->start_unix) / mcap::kNanosPerSecond);
    // The first such time that is not well before the log.
    const Seconds spare = std::max(kSecondsInMinute, (kSecondsInDay - (end() - start())) / 2);
    const double days = has_date(text) ? 0 : std::ceil((start() - spare - time) / kSecondsInDay);
    return time + (days * kSecondsInDay);
  }

  const LogOrigin* origin_;
  LogSpan span_;
};

}  // namespace

bool is_time_of_day(std::string_view text) {
  return text.find(':') != std::string_view::npos;
}

Failure no_clock_for(std::string_view option, std::string_view text) {
  return fail(ErrorCode::NotFound,
              "{} {} is a time of day, which a baked log lacks, as does a live room: write room "
              "time as 12m3s",
              option, quote(text));
}

std::optional<Seconds> parse_room_time(std::string_view text) {
  Seconds total = 0;
  for (const auto& [unit, seconds] : {std::pair('h', 3600.0), {'m', 60.0}, {'s', 1.0}}) {
    const std::size_t end = unit == 's' ? std::min(text.find(unit), text.size()) : text.find(unit);
    if (end == std::string_view::npos || text.empty()) {
      continue;
    }
    const std::optional<double> count = parse_number(text.substr(0, end));
    if (!count) {
      return std::nullopt;
    }
    total += *count * seconds;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return text.empty() ? std::optional(total) : std::nullopt;
}

Result<std::unique_ptr<LogPlayer>> open_player(const std::string& path, RerunScope scope) {
  auto log = open_log_file(path);
  CAMRIG_TRY(log);
  return LogPlayer::open(std::move(*log), scope).map_error([&](const Error& error) {
    return fail(error.code, "{}: {}", printable(path), error.message).value();
  });
}

void add_stretch_options(CLI::App& app, LogStretch& stretch) {
  app.add_option("--from", stretch.from, fmt::format("Start here: {}", kTimeSpellings))
      ->type_name("TIME");
  app.add_option("--to", stretch.to, "End here, likewise; 12:03 includes all of that minute")
      ->type_name("TIME");
}

void add_names_option(CLI::App& app, const std::string& option, std::vector<std::string>& names,
                      const std::string& help) {
  app.add_option(option, names, help)->type_name("NAME")->allow_extra_args(false);
}

Result<std::optional<LogSpan>> ticks_if_asked(const LogStretch& stretch, LogPlayer& player) {
  if (stretch.from.empty() && stretch.to.empty()) {
    return std::nullopt;
  }
  return ticks_of(stretch, player).map([](LogSpan span) { return std::optional(span); });
}

Result<LogSpan> ticks_of(const LogStretch& stretch, LogPlayer& player) {
  const Result<LogClock> clock = LogClock::of(player);
  CAMRIG_TRY(clock);
  return clock->ticks_of(stretch, false);
}

Result<LogSpan> share_of_stretch(const LogStretch& stretch, LogPlayer& player) {
  const Result<LogClock> clock = LogClock::of(player);
  CAMRIG_TRY(clock);
  return clock->ticks_of(stretch, true);
}

Result<Seconds> time_at(std::string_view option, std::string_view text, const LogOrigin& origin,
                        LogSpan span) {
  const LogClock clock(origin, span);
  const Result<Seconds> time = clock.read(option, text);
  CAMRIG_TRY(time);
  if (clock.is_slip(*time, text)) {
    return clock.outside(option, text);
  }
  return std::max(*time, 0.0);
}

Result<Tick> tick_at(std::string_view option, std::string_view text, const LogOrigin& origin,
                     LogSpan span) {
  return LogClock(origin, span).tick_of(option, text);
}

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

}  // namespace camrig
