#pragma once

#include <vector>

#include "base/name_set.h"
#include "replay/log_player.h"
#include "service/cut_lists.h"

namespace camrig {

// What one reading of a log, or of a stretch of it, has found. It is all that playing keeps of the
// ticks that it is not at.
struct Survey {
  LogSpan span;
  std::vector<LogSpan> gaps;  // The tick before each, and the tick after it.
  NameSet cameras;            // All that exist at any time.
  CutLists cuts;
  std::vector<Event> events;  // In order of time.
  bool has_more_events = false;
  bool lacks_poses = false;  // In at least one tick.
  bool cut_short = false;
};

// In `RerunScope::World`, it stops at the first tick that has no poses, and then only `lacks_poses`
// is of use. An error is damage, unless it is `ResourceExhausted` or `NotFound`.
Result<Survey> survey_log(LogPlayer& player, RerunScope scope, LogSpan stretch);

}  // namespace camrig
