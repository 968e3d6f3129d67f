#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "world/track.h"

namespace camrig {

// Every target's track, by name. A track never moves in memory, and is never empty.
class Tracks {
 public:
  using Map = std::map<std::string, Track, std::less<>>;

  [[nodiscard]] const Map& all() const { return tracks_; }

  [[nodiscard]] const Track* find(std::string_view name) const {
    const auto found = tracks_.find(name);
    return found == tracks_.end() ? nullptr : &found->second;
  }

  // Changes when a track is made or erased: until then, the result of `find` holds.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }

  // Makes the track if it is new. History before `horizon` is dropped.
  void add(const std::string& name, const Sample& sample, Seconds horizon) {
    const auto [entry, is_new] = tracks_.try_emplace(name);
    generation_ += is_new ? 1 : 0;
    entry->second.add(sample);
    entry->second.forget_before(horizon);
  }

  void remove(const std::string& name, Seconds time) { tracks_.at(name).remove(time); }

  // Erases the tracks of targets that were removed before `horizon`.
  void sweep(Seconds horizon) {
    generation_ +=
        std::erase_if(tracks_, [&](const auto& entry) { return entry.second.gone_by(horizon); });
  }

 private:
  Map tracks_;
  std::uint64_t generation_ = 1;
};

}  // namespace camrig
