#include "files/track_feeder.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace camrig {
namespace {

constexpr Seconds kLead = 1;

}  // namespace

Seconds snapped_to_tick(Seconds time, const Room& room) {
  const Seconds nearest =
      room.time_of(static_cast<Tick>(std::round(std::max(time, 0.0) * room.settings().tick_rate)));
  return std::abs(nearest - time) <= kSameInstant ? nearest : time;
}

TrackFeeder::TrackFeeder(const TrackTable& tracks)
    : tracks_(&tracks),
      successor_(tracks.samples.size()),
      unfed_(tracks.targets.size(), static_cast<std::uint32_t>(tracks.samples.size())),
      fed_(tracks.targets.size()) {
  for (auto at = static_cast<std::uint32_t>(tracks.samples.size()); at-- > 0;) {
    successor_[at] = std::exchange(unfed_[tracks.samples[at].target], at);
  }
}

Result<> TrackFeeder::feed_for(Tick tick, const Room& room, const Apply& apply) {
  const std::vector<TrackSample>& samples = tracks_->samples;
  const Seconds reached = room.time_of(tick) + kSameInstant;
  for (; due_ < samples.size() && samples[due_].time <= reached; ++due_) {
    const std::uint16_t target = samples[due_].target;
    // The room holds a doubtful sample back until it has seen what follows, and takes a few stale
    // repeats back, so it is kept a little further ahead than the next sample.
    while (unfed_[target] < samples.size() &&
           (unfed_[target] <= due_ || !has_fed_past(reached + kLead, target, room))) {
      CAMRIG_TRY(feed_next_of(target, room, apply));
    }
  }
  return {};
}

bool TrackFeeder::has_fed_past(Seconds time, std::uint16_t target, const Room& room) {
  const Track*& track = fed_[target];
  if (track == nullptr) {
    track = room.targets().tracks().find(tracks_->targets[target]);
  }
  return track != nullptr && track->newest().time > time;
}

Result<> TrackFeeder::feed_next_of(std::uint16_t target, const Room& room, const Apply& apply) {
  const TrackSample& sample = tracks_->samples[unfed_[target]];
  const Seconds time = snapped_to_tick(sample.time, room);
  std::get<FeedTargets>(feed_.action).updates.front() = tracks_->update(sample);
  feed_.time = time;
  CAMRIG_TRY(apply(feed_));
  unfed_[target] = successor_[unfed_[target]];
  if (unfed_[target] == tracks_->samples.size()) {
    return apply({.action = RemoveTarget{tracks_->targets[target]}, .time = time});
  }
  return {};
}

}  // namespace camrig
