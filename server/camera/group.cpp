#include "camera/group.h"

#include <algorithm>
#include <utility>

namespace camrig {
namespace {

// The roster is called at least this often, in the time of the tracks.
constexpr Seconds kLongestStride = 0.05;
constexpr Seconds kSameTime = 1e-7;

}  // namespace

void Group::recast(std::shared_ptr<const Casting> casting) {
  if (!casting_ || casting->listed != casting_->listed || casting->everyone != casting_->everyone) {
    recast_ = true;
    generation_ = 0;
  }
  casting_ = std::move(casting);
  present_.listed = foreseen_.listed = casting_->listed;
}

void Group::run_backwards(bool backwards) {
  if (backwards != clock_.is_backwards()) {
    clock_.turn_at(time_);
    recast_ = true;  // What was foreseen will not happen.
  }
}

void Group::restart() {
  clock_.restart();
  roster_ = {};
  heading_ = {};
  cuts_ = {};
  shot_ = 0;
  generation_ = 0;
  started_ = false;
}

void Group::keep(Archive& archive) {
  archive.keep(recast_, clock_, roster_, heading_, started_, time_, edge_, shot_, cuts_);
  archive.require(!started_ || (!heading_.empty() && edge_ > time_ - kLongestStride));
}

void Group::enlist(const Tracks& tracks) {
  if (std::exchange(generation_, tracks.generation()) != tracks.generation()) {
    roster_.enlist(tracks, *casting_);
  }
}

Seconds Group::suggested_delay(const Tracks& tracks) {
  enlist(tracks);
  std::optional<Seconds> longest;
  for (const auto& [name, entry] : roster_.entries()) {
    // One that was placed once has no feed to wait for.
    if (entry.wanted && entry.track != nullptr && entry.track->size() > 1) {
      longest = std::max(longest.value_or(0), entry.track->suggested_delay());
    }
  }
  return longest.value_or(AutoDelay::kInitial);
}

void Group::call_roster(Seconds time, bool opening) {
  edge_ = time;
  const bool cut = roster_.call(clock_, time, casting_->timeout, opening);
  if (cut) {
    cuts_.insert(cuts_.end_index(), time);
  }
  Vec3 facing{};
  double total = 0;
  for (const auto& [name, entry] : roster_.entries()) {
    for (const Stint& stint : entry.stints) {
      if (stint.shot() == roster_.shot()) {
        const double pull = entry.weight * stint.presence(time, casting_->fade);
        const exact::SinCos heading = exact::sin_cos(stint.latest_heading());
        facing -= Vec3{heading.sin, 0, heading.cos} * pull;
        total += pull;
      }
    }
  }
  heading_.extend(time, total > 0 ? facing / total : facing, cut);
}

bool Group::is_gone() const {
  return std::ranges::all_of(roster_.entries(), [&](const auto& named) {
    return std::ranges::all_of(named.second.stints, [&](const Stint& stint) {
      return stint.shot() != shot_ || time_ - stint.ended() > Roster::kLinger;
    });
  });
}

template <typename Sight>
std::optional<Subject> Group::gather(Seconds time, Gathering& gathering, Sight sight) {
  const Seconds fade = casting_->fade;
  Sighting centre{.heading = heading_.at(time), .segment = shot_, .evidence = Evidence::Stale};
  const Vec3 offset = yaw_rotation(centre.heading) * casting_->pivot;
  double total = 0;
  gathering.ahead = time - time_;
  gathering.members.clear();
  for (auto& [name, entry] : roster_.entries()) {
    for (Stint& stint : entry.stints) {  // NOLINT(misc-const-correctness): one `sight` changes it.
      if (stint.shot() != shot_ || !stint.has_begun(time)) {
        continue;
      }
      const Sighting seen = sight(entry, stint);
      const double presence = stint.presence(time, fade);
      gathering.members.push_back(
          {seen.position + offset, entry.radius, presence, stint.settled(time, fade)});
      total += entry.weight * presence;
      centre.position += seen.position * (entry.weight * presence);
      centre.velocity += seen.velocity * (entry.weight * presence);
      if (seen.evidence < centre.evidence) {
        centre.evidence = seen.evidence;
        centre.source_time = seen.source_time;
      }
    }
  }
  if (total <= 0) {
    return std::nullopt;
  }
  centre.position /= total;
  centre.velocity /= total;
  return Subject{.pivot = centre.position + offset,
                 .target = centre,
                 .has_target = true,
                 .offset = casting_->pivot,
                 .group = &gathering};
}

std::optional<Subject> Group::read(const Tracks& tracks, Seconds room_time, Seconds dt,
                                   Seconds reach) {
  // A camera that has been disabled has missed what happened meanwhile.
  if (started_ && std::abs(clock_.of(room_time) - time_) > dt + kLongestStride) {
    restart();
  }
  const Seconds time = clock_.of(room_time);
  enlist(tracks);
  const bool opening = !std::exchange(started_, true);
  if (std::exchange(recast_, false) || opening) {
    if (!opening) {
      roster_.forget_after(time_, shot_);
      heading_.forget_after(time_);
      cuts_ = {};
    }
    call_roster(time, true);
  }
  time_ = time;
  while (edge_ < time + reach - kSameTime) {
    call_roster(std::min(edge_ + kLongestStride + kSameTime, time + reach), false);
  }

  bool jumped = false;
  for (; !cuts_.empty() && cuts_[cuts_.begin_index()] <= time + kSameTime; cuts_.pop_front()) {
    ++shot_;
    jumped = !opening;
  }
  roster_.forget_before(time, shot_, casting_->fade);
  heading_.forget_before(time);
  if (is_gone()) {
    return std::nullopt;
  }
  std::optional<Subject> subject = gather(
      time, present_,
      [&](Roster::Entry& /*entry*/, Stint& stint) { return stint.read(tracks, clock_, time, dt); });
  if (subject) {
    subject->jumped = jumped;
  }
  return subject;
}

Future Group::future(Seconds step, Seconds reach) {
  return {.time = clock_.room_time(time_),
          .step = step,
          .reach = reach,
          .segment = shot_,
          .offset = casting_->pivot,
          .revision = roster_.rewrites(),
          .group = this,
          .backwards = clock_.is_backwards()};
}

std::optional<Subject> Group::foresee(Seconds ahead) {
  const Seconds time = time_ + ahead;
  if (!cuts_.empty() && cuts_[cuts_.begin_index()] <= time + kSameTime) {
    return std::nullopt;
  }
  // A sample that is merely late is waited for. A member that has stalled does not blind the rest.
  bool awaited = false;
  const std::optional<Subject> subject =
      gather(time, foreseen_, [&](Roster::Entry& entry, const Stint& stint) {
        const std::optional<Sighting> seen = clock_.read(entry.track, time, entry.cursor);
        awaited = awaited || (seen && seen->evidence != Evidence::Measured && !entry.is_stale());
        return stint.foresee(seen, time);
      });
  return awaited ? std::nullopt : subject;
}

}  // namespace camrig
