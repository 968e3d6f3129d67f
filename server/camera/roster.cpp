#include "camera/roster.h"

#include <algorithm>
#include <utility>

namespace camrig {

void Roster::enlist(const Tracks& tracks, const Casting& casting) {
  for (auto& [name, entry] : entries_) {
    entry.wanted = false;
  }
  const auto want = [&](const Listed& member) {
    Entry& entry = entries_[member.name];
    entry.wanted = true;
    entry.weight = member.weight;
    entry.radius = member.radius;
  };
  // Any less could vanish from a sum.
  constexpr double kLightest = 1e-9;
  for (const Listed& member : casting.listed) {
    if (member.weight >= kLightest) {
      want(member);
    }
  }
  if (casting.everyone) {
    for (const auto& [name, track] : tracks.all()) {
      want({name});
    }
  }
  for (auto& [name, entry] : entries_) {
    entry.track = tracks.find(name);
  }
}

void Roster::look(const GroupClock& clock, Seconds time) {
  bool heard = false;
  for (auto& [name, entry] : entries_) {
    const bool was_stale = entry.is_stale();
    entry.latest = clock.read(entry.track, time, entry.cursor);
    if (!entry.latest) {
      continue;
    }
    entry.silence =
        entry.latest->velocity == Vec3(0) ? entry.track->silence_at(clock.room_time(time)) : 0;
    const std::uint32_t rewrites = entry.track->rewrites();
    if (std::exchange(entry.rewrites, rewrites) != rewrites || (was_stale && !entry.is_stale())) {
      ++rewrites_;
    }
    heard = heard || (entry.wanted && !entry.is_stale());
    for (Stint& stint : entry.stints) {
      stint.observe(entry.latest, time);
    }
  }
  heard_since_ = heard ? std::min(heard_since_, time) : kUnlimited;
}

// Silence counts against a member only while others are heard, so an outage loses nobody.
bool Roster::belongs(const Entry& entry, Seconds time, Seconds timeout, bool opening) const {
  if (!entry.wanted || !entry.latest) {
    return false;
  }
  const bool placed_once = entry.track->size() == 1;
  if (placed_once || entry.silence <= timeout) {
    return true;
  }
  return entry.is_in() ? time - heard_since_ <= timeout : opening && heard_since_ == kUnlimited;
}

bool Roster::call(const GroupClock& clock, Seconds time, Seconds timeout, bool opening) {
  look(clock, time);
  bool stayed = false;
  bool joined = false;
  bool teleported = false;
  for (auto& [name, entry] : entries_) {
    const bool belonging = belongs(entry, time, timeout, opening);
    if (entry.is_in() && !(belonging && entry.stints.back().continues_in(entry.latest))) {
      entry.stints.back().end(time);
      teleported = teleported || belonging;
    }
    stayed = stayed || entry.is_in();
    joined = joined || (!entry.is_in() && belongs(entry, time, timeout, opening));
  }
  if (!stayed && !joined) {
    // The last to leave keep their place until there is somebody to hand over to.
    empty_since_ = std::min(empty_since_, time);
    return false;
  }

  const bool cut = !stayed && (teleported || time - empty_since_ > kLinger);
  shot_ += cut ? 1 : 0;
  empty_since_ = kUnlimited;
  for (auto& [name, entry] : entries_) {
    for (Stint& stint : entry.stints) {
      if (!stint.is_open() && stint.shot() == shot_) {
        stint.start_fading(time);
      }
    }
    if (entry.latest && !entry.is_in() && belongs(entry, time, timeout, opening)) {
      entry.stints.emplace_back(name, *entry.latest, time, shot_, !cut);
    }
  }
  return cut;
}

void Roster::forget_before(Seconds time, std::uint32_t shot, Seconds fade) {
  for (auto& [name, entry] : entries_) {
    std::erase_if(entry.stints, [&](const Stint& stint) {
      return stint.shot() < shot || stint.has_faded(time, fade);
    });
  }
  std::erase_if(entries_, [](const auto& named) {
    return !named.second.wanted && named.second.stints.empty();
  });
}

void Roster::forget_after(Seconds time, std::uint32_t shot) {
  Seconds last_end = -kUnlimited;
  for (auto& [name, entry] : entries_) {
    std::erase_if(entry.stints, [&](const Stint& stint) { return !stint.has_begun(time); });
    for (Stint& stint : entry.stints) {
      stint.forget_after(time);
      last_end = std::max(last_end, stint.ended());
    }
  }
  empty_since_ = last_end;
  heard_since_ = std::min(heard_since_, time);
  shot_ = shot;
  ++rewrites_;
}

}  // namespace camrig
