#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "files/cast.h"
#include "replay/log_player.h"
#include "report/coverage.h"
#include "report/report.h"

namespace camrig {

struct SurveyedCamera {
  const RigType* type = nullptr;
  Params params;
  bool has_read_cameras = false;  // At any time.
};

// What a stretch of a log holds, which must be known before it is filmed again.
struct StretchSurvey {
  std::map<std::string, SurveyedCamera, std::less<>> cameras;  // As each was last set.
  NameSet targets;
  NameSet obstacles;
  Seconds target_seconds = 0;       // About how long the targets are there, summed.
  std::set<std::string> omissions;  // As `LogPlayer::omissions`.
  std::vector<Event> events;        // In order of time, from a little before the stretch.
  std::vector<Hole> holes;
  Coverages coverage;  // Only if it is asked for.
};

// `player` must be in `RerunScope::World`.
Result<StretchSurvey> survey_stretch(LogPlayer& player, LogSpan stretch, bool with_coverage);

}  // namespace camrig
