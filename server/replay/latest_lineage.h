#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>

#include "replay/log_format.h"

namespace camrig {

// The lineage of the room that opened last. Rooms open on any thread.
class LatestLineage {
 public:
  explicit LatestLineage(std::uint64_t series) : latest_{series, series} {}

  // For a room that opens at `now`.
  LogLineage next(std::uint64_t now) {
    const std::scoped_lock lock(mutex_);
    latest_.opening = std::max(latest_.opening + 1, now);
    return latest_;
  }

  // For one that is resumed. Later rooms carry on its series too.
  LogLineage carry_on(const LogLineage& past) {
    const std::scoped_lock lock(mutex_);
    latest_ = {past.series, std::max(latest_.opening, past.opening + 1)};
    return latest_;
  }

 private:
  std::mutex mutex_;
  LogLineage latest_;
};

}  // namespace camrig
