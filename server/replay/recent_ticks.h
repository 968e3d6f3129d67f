#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <optional>

#include "replay/log_composer.h"

namespace camrig {

// The memory that all rooms' recent ticks share.
struct RecentBudget {
  std::size_t most_bytes = 0;
  std::atomic<std::size_t> bytes = 0;
  std::atomic<std::size_t> rooms = 0;
};

// A room's last couple of minutes, from which a log can start at any checkpoint and stand alone.
class RecentTicks {
 public:
  struct Excerpt {
    LogOpening opening;
    LogEntries entries;
  };

  RecentTicks(LogOrigin origin, RecentBudget& budget);
  RecentTicks(const RecentTicks&) = delete;
  RecentTicks& operator=(const RecentTicks&) = delete;
  ~RecentTicks();

  void set_origin(const LogOrigin& origin) { origin_ = origin; }
  // Starts with a resumed room's past, which serves only as lead-in.
  void inherit(const LogEntries& past, bool is_whole);
  // `history` is what the room keeps. While the budget is overspent, a room that has more than an
  // even share of it forgets its oldest ticks early.
  void add(std::shared_ptr<const LogEntry> entry, Seconds history);
  // For when a tick could not be kept.
  void clear();

  // The ticks of at least the last `seconds`, or as near to that as there is a checkpoint for.
  [[nodiscard]] std::optional<Excerpt> last(Seconds seconds) const;

 private:
  using Entries = std::deque<std::shared_ptr<const LogEntry>>;

  [[nodiscard]] Seconds age_of(const LogEntry& entry) const;
  // The newest checkpoint of this age or more. Failing that the end, if the room's first tick is
  // still here, and otherwise the oldest checkpoint or the end.
  [[nodiscard]] Entries::const_iterator checkpoint_aged(Seconds age) const;
  void drop_oldest();

  LogOrigin origin_;
  RecentBudget* budget_;
  Entries entries_;
  std::size_t bytes_ = 0;
  bool is_whole_ = true;  // It starts with the room's first tick.
  std::optional<Tick> inherited_until_;
};

}  // namespace camrig
