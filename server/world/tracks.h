#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "world/feed_filter.h"
#include "world/track.h"

namespace camrig {

// Every target's track, by name. A track never moves in memory, and is never empty.
class Tracks {
 public:
  using Map = std::map<std::string, Track, std::less<>>;

  [[nodiscard]] const Map& all() const { return tracks_; }
  [[nodiscard]] const Track* find(std::string_view name) const;
  // Both are null for a target that has never been fed.
  [[nodiscard]] const FeedFilter* filter_of(std::string_view name) const;
  [[nodiscard]] const FeedCounts* counts_of(std::string_view name) const;

  // Changes when a track is made or erased: until then, the result of `find` holds.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }

  // Rises whenever any track may have changed.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  // Both make the track if it is new. A client's sample is cleaned; a mover's is exact.
  // An interest holds from the sample's time, even if the sample itself is left out.
  void feed(const std::string& name, const Sample& sample, Seconds arrival,
            std::optional<double> interest = std::nullopt);
  void place(const std::string& name, const Sample& sample,
             std::optional<double> interest = std::nullopt);

  // Releases whatever is held back from an existing track, and forgets its feed's habits.
  void end_feed(const std::string& name);
  void remove(const std::string& name, Seconds time);

  // Call each tick. History before `horizon` is no longer needed.
  void advance(Seconds now, Seconds horizon);

  // Only each track's newest samples are kept. Loading leaves older ones in place.
  void keep(Archive& archive);

 private:
  struct Feed {
    FeedFilter filter;
    Track* track = nullptr;
    bool listed = false;  // In `holding_`.
  };

  Track& track_for(const std::string& name);

  Map tracks_;
  std::map<std::string, Feed, std::less<>> feeds_;
  std::vector<Feed*> holding_;  // Those that may be holding a sample back.
  std::uint64_t generation_ = 1;
  std::uint64_t revision_ = 0;
  Seconds horizon_ = -std::numeric_limits<double>::infinity();
  Seconds next_sweep_ = 0;
};

}  // namespace camrig
