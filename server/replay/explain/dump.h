#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "math/frame.h"
#include "replay/explain/inquiry.h"

namespace camrig {

struct DumpOptions {
  std::optional<LogSpan> stretch;
  // If either has names, only what is named is written.
  std::vector<std::string> cameras;
  std::vector<std::string> targets;
  bool explain = false;
  Frame frame;
  std::function<std::string(Tick)> clock;  // The time of day. Without it, none is written.
};

// Gives `write` a line of JSON for each tick, without its end. docs/debugging.md has the layout.
// It fails at damage, and at the end for a name that never came.
Result<> dump_log(LogPlayer& player, const DumpOptions& options,
                  const std::function<void(std::string_view)>& write);

}  // namespace camrig
