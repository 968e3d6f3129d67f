#include "replay/recent_ticks.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "world/mesh_parts.h"

namespace camrig {
namespace {

std::size_t memory_of(const LogEntry& entry) {
  return entry.bytes() + (entry.new_level ? bytes_of(entry.new_level->mesh()) : 0);
}

// A checkpoint holds so little history that the seconds after it may be retraced inexactly, if a
// sample comes very late. The next checkpoint puts that right.
Seconds lead_in_for(Seconds history) {
  return history + kCheckpointSeconds;
}

}  // namespace

RecentTicks::RecentTicks(LogOrigin origin, RecentBudget& budget)
    : origin_(std::move(origin)), budget_(&budget) {
  ++budget_->rooms;
}

RecentTicks::~RecentTicks() {
  clear();
  --budget_->rooms;
}

void RecentTicks::inherit(const LogEntries& past, bool is_whole) {
  for (const auto& entry : past) {
    is_whole_ = is_whole_ && is_whole;
    inherited_until_ = entry->tick;
    add(entry, kUnlimited);
  }
}

void RecentTicks::add(std::shared_ptr<const LogEntry> entry, Seconds history) {
  bytes_ += memory_of(*entry);
  budget_->bytes += memory_of(*entry);
  entries_.push_back(std::move(entry));

  // Both the start of what is saved and that of its lead-in must go back to a checkpoint.
  const Seconds needed = limits::kLogSavedSeconds + lead_in_for(history) + (2 * kCheckpointSeconds);
  const auto is_overspent = [&] {
    return budget_->bytes > budget_->most_bytes && bytes_ > budget_->most_bytes / budget_->rooms;
  };
  while (entries_.size() > 1 && (age_of(*entries_.front()) > needed || is_overspent())) {
    drop_oldest();
  }
}

void RecentTicks::clear() {
  while (!entries_.empty()) {
    drop_oldest();
  }
  is_whole_ = false;
}

void RecentTicks::drop_oldest() {
  bytes_ -= memory_of(*entries_.front());
  budget_->bytes -= memory_of(*entries_.front());
  entries_.pop_front();
  is_whole_ = false;
}

Seconds RecentTicks::age_of(const LogEntry& entry) const {
  return static_cast<double>(entries_.back()->tick - entry.tick) / origin_.settings.tick_rate;
}

RecentTicks::Entries::const_iterator RecentTicks::checkpoint_aged(Seconds age) const {
  auto found = entries_.end();
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    const bool is_best_there_is = found == entries_.end() && !is_whole_;
    if ((*entry)->checkpoint && (age_of(**entry) >= age || is_best_there_is)) {
      found = entry;
    }
  }
  return found;
}

std::optional<RecentTicks::Excerpt> RecentTicks::last(Seconds seconds) const {
  Excerpt excerpt{.opening = {.origin = origin_}};
  if (inherited_until_ && !entries_.empty()) {
    seconds = std::min(seconds, age_of({.tick = *inherited_until_}));
  }
  const auto opening = checkpoint_aged(seconds);
  if (opening == entries_.end()) {
    excerpt.entries.assign(entries_.begin(), entries_.end());
    return is_whole_ && !entries_.empty() ? std::optional(std::move(excerpt)) : std::nullopt;
  }
  const Seconds history = (*opening)->checkpoint.value().history;  // NOLINT(*-optional-access)
  const auto first = checkpoint_aged(age_of(**opening) + lead_in_for(history));
  excerpt.opening.origin.resumes = true;
  excerpt.opening.lead_in_is_whole = first == entries_.end();
  excerpt.opening.lead_in.assign(first == entries_.end() ? entries_.begin() : first, opening + 1);
  excerpt.entries.assign(opening + 1, entries_.end());
  return excerpt;
}

}  // namespace camrig
