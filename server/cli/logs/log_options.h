#pragma once

#include <optional>

#include "cli/logs/log_clock.h"

namespace CLI {
class App;
}

// --from and --to, which choose a stretch of a log.
namespace camrig {

void add_stretch_options(CLI::App& command, LogStretch& stretch);

// By `LogClock`, so the player must then be rewound or sought.
Result<LogSpan> ticks_of(const LogStretch& stretch, LogPlayer& player, bool may_overhang = false);

// Nothing if neither end is given, so that the log can be read with no index, or from a pipe.
Result<std::optional<LogSpan>> ticks_if_asked(const LogStretch& stretch, LogPlayer& player);

}  // namespace camrig
