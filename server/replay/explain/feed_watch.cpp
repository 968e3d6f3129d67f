#include "replay/explain/feed_watch.h"

#include <algorithm>

#include "base/text.h"

namespace camrig {
namespace {

constexpr std::size_t kRememberedFeedFaults = 1024;

Fault silence_of(const std::string& name, Seconds from, Seconds to, std::string_view ending) {
  return {FaultKind::Silence, from, to - from, name,
          fmt::format("no sample of {} for {:.2f} s{}", quote(name), to - from, ending)};
}

}  // namespace

void FeedWatch::observe(const Tracks& tracks, Seconds now, bool resumed) {
  found_.clear();
  std::erase_if(feeds_, [&](const auto& feed) { return tracks.filter_of(feed.first) == nullptr; });
  for (const auto& [name, track] : tracks.all()) {
    if (const FeedFilter* filter = tracks.filter_of(name)) {
      Feed& feed = feeds_.try_emplace(name, Feed{.last_heard = now}).first->second;
      feed.added = {};
      if (!resumed) {
        compare(name, *filter, now, feed);
      }
      feed.counts = filter->counts();
      feed.last_heard = filter->last_heard();
      feed.silent = filter->is_silent_at(now);
    }
  }
  recent_.insert(recent_.end(), found_.begin(), found_.end());
  while (recent_.size() > kRememberedFeedFaults) {
    recent_.pop_front();
  }
}

void FeedWatch::compare(const std::string& name, const FeedFilter& filter, Seconds now,
                        Feed& feed) {
  for (const auto& [unused, count] : kFeedCountFields) {
    feed.added.*count = std::max(filter.counts().*count, feed.counts.*count) - feed.counts.*count;
  }
  const auto add = [&](FaultKind kind, Seconds time, std::string_view what) {
    found_.push_back({kind, time, 0, name, fmt::format("a sample of {} {}", quote(name), what)});
  };
  if (feed.added.gaps > 0) {
    const Seconds end = feed.added.teleports > 0 ? filter.last_teleport() : filter.last_heard();
    found_.push_back(silence_of(name, feed.last_heard, std::max(end, feed.last_heard), ""));
  } else if (feed.silent && feed.added.samples == 0 && !filter.is_silent_at(now)) {
    found_.push_back(silence_of(name, feed.last_heard, now, ", until its feed was ended"));
  }
  if (feed.added.outliers > 0) {
    // It is known only from the sample that follows.
    const Seconds doubted = feed.added.gaps > 0 ? filter.last_heard() : feed.last_heard;
    add(FaultKind::Outlier, doubted, "was far off its path, and was left out");
  }
  if (feed.added.teleports > 0) {
    add(FaultKind::Teleport, filter.last_teleport(), "leapt, with no teleport flag");
  }
  if (feed.added.dropped > 0) {
    add(FaultKind::Dropped, now, "came too late to be used");
  }
}

const FeedWatch::Feed* FeedWatch::find(std::string_view target) const {
  const auto found = feeds_.find(target);
  return found == feeds_.end() ? nullptr : &found->second;
}

std::vector<Fault> FeedWatch::ongoing(Seconds now) const {
  std::vector<Fault> silences;
  for (const auto& [name, feed] : feeds_) {
    if (feed.silent) {
      silences.push_back(silence_of(name, feed.last_heard, now, ", up to the end"));
    }
  }
  return silences;
}

const Fault* FeedWatch::between(std::string_view target, Seconds from, Seconds to) const {
  const auto found =
      std::ranges::find_if(recent_.rbegin(), recent_.rend(), [&](const Fault& fault) {
        return fault.time <= to && fault.time + fault.length >= from &&
               (target.empty() || fault.name == target);
      });
  return found == recent_.rend() ? nullptr : &*found;
}

}  // namespace camrig
