#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/subcommand.h"
#include "replay/log_player.h"

// What the subcommands that read a log share.
namespace camrig {

// Its errors name the path.
Result<std::unique_ptr<LogPlayer>> open_player(const std::string& path, RerunScope scope);

// What every option that names a moment takes, for its help.
inline constexpr std::string_view kTimeSpellings =
    "room time (723.5, 12m3s), start, end, -5 (before the end) or time of day (12:03)";

// As typed. Empty for the log's own start or end.
struct LogStretch {
  std::string from;
  std::string to;
};

// --from and --to.
void add_stretch_options(CLI::App& app, LogStretch& stretch);

// An option that takes a name, and may be repeated.
void add_names_option(CLI::App& app, const std::string& option, std::vector<std::string>& names,
                      const std::string& help);

// Nothing if neither end is given, so that the log can be read with no index, or from a pipe.
Result<std::optional<LogSpan>> ticks_if_asked(const LogStretch& stretch, LogPlayer& player);

// These two ask the player for its span, so it must then be rewound or sought. A stretch that the
// log does not have is `NotFound`.
Result<LogSpan> ticks_of(const LogStretch& stretch, LogPlayer& player);
// For one log of several, which a time of day may overhang by any amount.
Result<LogSpan> share_of_stretch(const LogStretch& stretch, LogPlayer& player);

// For a log or history that a server has. The first gives room time, which may be outside `span`.
Result<Seconds> time_at(std::string_view option, std::string_view text, const LogOrigin& origin,
                        LogSpan span);
Result<Tick> tick_at(std::string_view option, std::string_view text, const LogOrigin& origin,
                     LogSpan span);

bool is_time_of_day(std::string_view text);
[[nodiscard]] Failure no_clock_for(std::string_view option, std::string_view text);

// 723.5, 723.5s, 12m3.5s or 1h2m, in lower case.
std::optional<Seconds> parse_room_time(std::string_view text);

// Local time, as 2026-03-14T12:03:00.250+01:00, which `tick_at` also reads.
std::string wall_clock_text(const LogOrigin& origin, Tick tick);

}  // namespace camrig
