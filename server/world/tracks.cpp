#include "world/tracks.h"

#include <utility>

namespace camrig {

const Track* Tracks::find(std::string_view name) const {
  const auto found = tracks_.find(name);
  return found == tracks_.end() ? nullptr : &found->second;
}

const FeedFilter* Tracks::filter_of(std::string_view name) const {
  const auto found = feeds_.find(name);
  return found == feeds_.end() ? nullptr : &found->second.filter;
}

const FeedCounts* Tracks::counts_of(std::string_view name) const {
  const FeedFilter* filter = filter_of(name);
  return filter == nullptr ? nullptr : &filter->counts();
}

Track& Tracks::track_for(const std::string& name) {
  const auto [entry, is_new] = tracks_.try_emplace(name);
  generation_ += is_new ? 1 : 0;
  return entry->second;
}

void Tracks::feed(const std::string& name, const Sample& sample, Seconds arrival,
                  std::optional<double> interest) {
  ++revision_;
  Feed& feed = feeds_[name];
  if (feed.track == nullptr) {
    feed.track = &track_for(name);
  }
  feed.filter.add(sample, arrival, *feed.track);
  if (interest) {
    feed.track->set_interest(sample.time, *interest);
  }
  feed.track->forget_before(horizon_);
  if (feed.filter.is_holding() && !std::exchange(feed.listed, true)) {
    holding_.push_back(&feed);
  }
}

void Tracks::place(const std::string& name, const Sample& sample, std::optional<double> interest) {
  ++revision_;
  Track& track = track_for(name);
  track.add(sample);
  if (interest) {
    track.set_interest(sample.time, *interest);
  }
  track.suggest_delay(0);
  track.forget_before(horizon_);
}

void Tracks::end_feed(const std::string& name) {
  ++revision_;
  if (const auto found = feeds_.find(name); found != feeds_.end()) {
    found->second.filter.end(*found->second.track);
  }
}

void Tracks::remove(const std::string& name, Seconds time) {
  end_feed(name);
  tracks_.at(name).remove(time);
}

void Tracks::advance(Seconds now, Seconds horizon) {
  ++revision_;
  horizon_ = horizon;
  std::erase_if(holding_, [&](Feed* feed) {
    feed->filter.expire(now, *feed->track);
    feed->listed = feed->filter.is_holding();
    return !feed->listed;
  });
  if (now >= next_sweep_) {
    next_sweep_ = now + 1;
    // A removed target holds nothing back, so none of these is still listed.
    std::erase_if(feeds_, [&](const auto& entry) { return entry.second.track->gone_by(horizon); });
    generation_ +=
        std::erase_if(tracks_, [&](const auto& entry) { return entry.second.gone_by(horizon); });
    for (auto& [name, track] : tracks_) {
      track.forget_before(horizon);  // For those that have fallen silent.
    }
  }
}

void Tracks::keep(Archive& archive) {
  if (archive.is_loading()) {
    ++generation_;
    ++revision_;
    holding_.clear();
  }
  archive.keep(horizon_, next_sweep_);
  archive.keep_entries(tracks_, [&](const std::string& /*name*/, Track& track) {
    track.keep_recent(archive, kCheckpointedHistory);
    archive.require(track.size() > 0);
  });
  archive.keep_entries(feeds_, [&](const std::string& name, Feed& feed) {
    archive.keep(feed.filter);
    const auto track = tracks_.find(name);
    archive.require(track != tracks_.end() &&
                    !(feed.filter.is_holding() && track->second.removed()));
    if (archive.is_loading() && archive.is_sound()) {
      feed.track = &track->second;
      feed.listed = feed.filter.is_holding();
      if (feed.listed) {
        holding_.push_back(&feed);
      }
    }
  });
}

}  // namespace camrig
