#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "replay/explain/inquiry.h"

namespace camrig {

// A cut, jerk, fault, change or event: one row of a summary.
struct Remark {
  Seconds time = 0;  // Room time.
  std::string name;  // Of the camera or target, if it is about one.
  std::string kind;
  std::string words;
  double size = 0;  // A jerk's, or a fault's length.
};

struct Remarks {
  std::uint64_t count = 0;
  std::vector<Remark> listed;  // Some may have been left out.
};

struct CameraSummary {
  std::vector<std::string_view> rigs;  // In order of first use.
  Seconds first = 0;
  Seconds last = 0;
  std::uint64_t poses = 0;
  std::uint64_t cuts = 0;  // Its first pose is not one.
  Seconds replayed = 0;
  Seconds guessed = 0;  // Past its subject's newest sample.
  double sharpest_jerk = 0;
};

struct TargetSummary {
  Seconds first = 0;
  Seconds last = 0;
  std::optional<FeedCounts> counts;  // Nothing, if only a mover drove it.
};

// What happened in a stretch of a log.
struct Summary {
  LogOrigin origin;
  LogSpan span;
  std::uint64_t ticks = 0;
  bool has_poses = true;  // If not, they were made again.
  std::map<std::string, CameraSummary, std::less<>> cameras;
  std::map<std::string, TargetSummary, std::less<>> targets;

  // These list the first, in order of time; `faults` does so for each kind.
  Remarks faults;
  Remarks changes;
  Remarks events;
  Remarks cuts;
  Remarks jerks;  // The sharpest first.

  std::optional<Error> damage;  // Which ended it early. It is among the faults too.
};

struct SummaryOptions {
  std::optional<LogSpan> stretch;
  Selection cameras;
  std::size_t most_listed = 10;
  std::function<void(Tick)> reached;  // It is told of each tick.
};

// Fails only for a camera that was asked for and never came.
Result<Summary> summarize_log(LogPlayer& player, const SummaryOptions& options);

}  // namespace camrig
