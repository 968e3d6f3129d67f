#include "cli/logs/log_options.h"

#include <CLI/CLI.hpp>

namespace camrig {

void add_stretch_options(CLI::App& command, LogStretch& stretch) {
  command.add_option("--from", stretch.from, fmt::format("Start here: {}", kTimeSpellings))
      ->type_name("TIME");
  command.add_option("--to", stretch.to, "End here, likewise; 12:03 includes all of that minute")
      ->type_name("TIME");
}

Result<LogSpan> ticks_of(const LogStretch& stretch, LogPlayer& player, bool may_overhang) {
  const Result<LogClock> clock = LogClock::of(player);
  CAMRIG_TRY(clock);
  return clock->ticks_of(stretch, may_overhang);
}

Result<std::optional<LogSpan>> ticks_if_asked(const LogStretch& stretch, LogPlayer& player) {
  if (stretch.is_whole()) {
    return std::nullopt;
  }
  return ticks_of(stretch, player).map([](LogSpan span) { return std::optional(span); });
}

}  // namespace camrig
