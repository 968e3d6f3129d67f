#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "replay/explain/fault.h"
#include "world/tracks.h"

namespace camrig {

// Turns what the room counts of each feed into faults with times. Those are the samples' times, to
// within an interval of the feed.
class FeedWatch {
 public:
  struct Feed {
    FeedCounts counts;
    FeedCounts added;  // In the last tick.
    Seconds last_heard = 0;
    bool silent = false;
  };

  // Call after each tick. With `resumed` some were missed, and what they counted is passed over.
  void observe(const Tracks& tracks, Seconds now, bool resumed);

  // Null for a target that has never been fed.
  [[nodiscard]] const Feed* find(std::string_view target) const;
  // Those that the last tick brought to light.
  [[nodiscard]] std::span<const Fault> found() const { return found_; }
  // The last thousand or so.
  [[nodiscard]] const std::deque<Fault>& recent() const { return recent_; }
  // The silences that have not ended.
  [[nodiscard]] std::vector<Fault> ongoing(Seconds now) const;
  // The latest of a target's, or of anyone's for an empty name, that overlaps these times. Or null.
  [[nodiscard]] const Fault* between(std::string_view target, Seconds from, Seconds to) const;

 private:
  void compare(const std::string& name, const FeedFilter& filter, Seconds now, Feed& feed);

  std::map<std::string, Feed, std::less<>> feeds_;
  std::vector<Fault> found_;
  std::deque<Fault> recent_;
};

// Each of the counts, with its name.
inline constexpr std::array<std::pair<std::string_view, std::uint64_t FeedCounts::*>, 7>
    kFeedCountFields{{{"samples", &FeedCounts::samples},
                      {"repeats", &FeedCounts::repeats},
                      {"outliers", &FeedCounts::outliers},
                      {"teleports", &FeedCounts::teleports},
                      {"gaps", &FeedCounts::gaps},
                      {"reordered", &FeedCounts::reordered},
                      {"dropped", &FeedCounts::dropped}}};

}  // namespace camrig
