#pragma once

#include <map>
#include <string>
#include <vector>

#include "camera/casting.h"
#include "camera/stint.h"

namespace camrig {

// Who is in a group, and when. It is kept up to the edge of the camera's foresight, so that what is
// foreseen is what then happens at the playhead.
class Roster {
 public:
  // How long a group that has nobody left is still filmed, so that its camera comes to rest.
  static constexpr Seconds kLinger = 2;

  struct Entry {
    const Track* track = nullptr;
    bool wanted = false;  // If not, it is only fading out.
    double weight = 1;
    std::optional<Metres> radius;
    std::vector<Stint> stints;  // Oldest first. Only the last can be open.
    std::optional<Sighting> latest;
    Seconds silence = 0;  // Up to `latest`.
    std::uint32_t rewrites = 0;
    Track::Cursor cursor;

    [[nodiscard]] bool is_in() const { return !stints.empty() && stints.back().is_open(); }
    [[nodiscard]] bool is_stale() const { return latest && silence > Track::kCoastSeconds; }

    void keep(Archive& archive) {
      archive.keep(wanted, weight, radius, stints, latest, silence, rewrites);
    }
  };
  using Entries = std::map<std::string, Entry, std::less<>>;

  // Call when the tracks or the casting have changed.
  void enlist(const Tracks& tracks, const Casting& casting);

  // Moves the edge on to `time`. Returns whether a new shot starts there: the whole group has
  // teleported, or has come back after being gone. When `opening`, a group that is all silent is
  // taken as it stands.
  bool call(const GroupClock& clock, Seconds time, Seconds timeout, bool opening);

  // Drops the stints that the playhead, in `shot` at `time`, has done with.
  void forget_before(Seconds time, std::uint32_t shot, Seconds fade);
  // Takes the edge back to the playhead.
  void forget_after(Seconds time, std::uint32_t shot);

  [[nodiscard]] Entries& entries() { return entries_; }
  [[nodiscard]] const Entries& entries() const { return entries_; }
  // At the edge.
  [[nodiscard]] std::uint32_t shot() const { return shot_; }
  // Rises when something that may have been foreseen turns out otherwise.
  [[nodiscard]] std::uint32_t rewrites() const { return rewrites_; }

  // After loading, it needs an `enlist`.
  void keep(Archive& archive) {
    archive.keep(entries_, shot_, rewrites_, heard_since_, empty_since_);
  }

 private:
  void look(const GroupClock& clock, Seconds time);
  [[nodiscard]] bool belongs(const Entry& entry, Seconds time, Seconds timeout, bool opening) const;

  Entries entries_;
  std::uint32_t shot_ = 0;
  std::uint32_t rewrites_ = 0;
  Seconds heard_since_ = -kUnlimited;  // Somebody, without a break. Infinite while nobody is.
  Seconds empty_since_ = -kUnlimited;  // Infinite while it is not.
};

}  // namespace camrig
