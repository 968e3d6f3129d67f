#include "world/feed_filter.h"

#include <algorithm>
#include <utility>

#include "math/exact.h"

namespace camrig {
namespace {

// A leap is this many times faster than the motion on both sides of it...
constexpr double kLeapRatio = 6;
// ...and longer than the target's reach, and than this.
constexpr Metres kShortestLeap = 0.3;

// A target that has hardly moved has no scale yet, so only the unmistakable is a teleport.
constexpr Metres kKnownReach = 0.05;
constexpr Metres kSureDistance = 20;
constexpr double kSureSpeed = 150;

constexpr Seconds kReachWindow = 0.5;
constexpr Seconds kReachMemory = 30;

// A gap is at least this long, and this many usual intervals.
constexpr Seconds kShortestGap = 0.5;
constexpr double kGapIntervals = 8;
// Samples needed before the feed's habits are known.
constexpr std::uint64_t kKnownAfter = 4;

// A target that stands still for longer than this has really stopped.
constexpr Seconds kLongestRepeats = 0.35;
constexpr double kLongestRepeatIntervals = 3.5;

Seconds time_between(const Sample& from, const Sample& to) {
  constexpr Seconds kShortest = 1e-3;
  return std::max(to.time - from.time, kShortest);
}

Vec3 velocity_between(const Sample& from, const Sample& to) {
  return (to.position - from.position) / time_between(from, to);
}

bool is_repeat(const Sample& sample, const Sample& of) {
  return !sample.teleport && sample.position == of.position && sample.orientation == of.orientation;
}

}  // namespace

void FeedFilter::add(const Sample& sample, Seconds arrival, Track& track) {
  ++counts_.samples;
  if (track.was_overtaken_by_removal(sample)) {
    ++counts_.dropped;
    return;
  }
  if (is_out_of_order(sample)) {
    add_late(sample, track);
    return;
  }
  if (doubtful_) {
    settle_doubt(sample, track);
  }
  const Seconds interval = sample.time - last_seen_.time;
  const bool after_gap = seen_ > 0 && is_gap(interval);
  if (seen_ == 0) {
    accept(sample, true, track);
  } else if (is_repeat(sample, anchor_)) {
    add_repeat(sample, track);
  } else {
    end_repeats(sample, track);
    track.suggest_delay(delay_.observe(arrival, arrival - anchor_.time, after_gap));
    if (!sample.teleport && is_leap(anchor_, sample, glm::length(velocity_))) {
      doubtful_ = sample;
    } else {
      accept(sample, sample.teleport, track);
    }
  }
  counts_.gaps += after_gap ? 1 : 0;
  if (seen_ > 0) {
    // A gap counts for little, yet a feed that has really slowed is soon learnt.
    const double weight = 1.0 / static_cast<double>(std::min<std::uint64_t>(seen_, 8));
    interval_ += weight * ((after_gap ? 4 * interval_ : std::max(interval, 0.0)) - interval_);
  }
  ++seen_;
  last_seen_ = sample;
}

bool FeedFilter::is_gap(Seconds interval) const {
  return seen_ >= kKnownAfter && interval > std::max(kShortestGap, kGapIntervals * interval_);
}

bool FeedFilter::is_leap(const Sample& from, const Sample& to, double usual_speed) const {
  const Metres distance = glm::distance(from.position, to.position);
  const Seconds time = time_between(from, to);
  if (seen_ < kKnownAfter) {
    return distance > kSureDistance &&
           distance / time > std::max(kSureSpeed, kLeapRatio * usual_speed);
  }
  if (is_gap(time)) {
    return distance > 2 * std::max(reach_, kShortestLeap);
  }
  return distance > std::max({reach_, kShortestLeap, kLeapRatio * usual_speed * time});
}

// For a leap from the anchor. A kicked ball leaps too, but then keeps going as fast.
bool FeedFilter::is_teleport(const Sample& to, const Vec3& velocity_after) const {
  const Vec3 velocity = velocity_between(anchor_, to);
  const double speed = glm::length(velocity);
  const Metres distance = glm::distance(anchor_.position, to.position);
  if (reach_ < kKnownReach && (distance < kSureDistance || speed < kSureSpeed)) {
    return false;
  }
  if (is_gap(to.time - anchor_.time)) {
    // It travelled if the motion on the two sides accounts for most of the way.
    return glm::distance(velocity, (velocity_ + velocity_after) / 2.0) > speed / 2;
  }
  return speed > kLeapRatio * glm::length(velocity_after);
}

bool FeedFilter::is_out_of_order(const Sample& sample) const {
  if (seen_ == 0 || sample.mapping != last_seen_.mapping) {
    return false;
  }
  return sample.stamp && last_seen_.stamp ? *sample.stamp <= *last_seen_.stamp
                                          : sample.time <= last_seen_.time;
}

void FeedFilter::add_late(const Sample& sample, Track& track) {
  const bool same_instant =
      sample.stamp ? sample.stamp == last_seen_.stamp : sample.time == last_seen_.time;
  if (same_instant && is_repeat(sample, last_seen_)) {
    ++counts_.repeats;
    return;
  }
  if (same_instant) {
    // A correction, which is taken at its word.
    doubtful_.reset();
    repeat_.reset();
    last_seen_ = sample;
    accept(sample, sample.teleport, track);
    return;
  }
  if (sample.teleport) {
    add_late_teleport(sample, track);
    return;
  }
  const std::optional<Sighting> expected = track.at(sample.time);
  const Metres off = expected ? glm::distance(expected->position, sample.position) : 0;
  const Metres usual = kLeapRatio * glm::length(velocity_) * interval_;
  if (reach_ >= kKnownReach && off > std::max({reach_, kShortestLeap, usual})) {
    ++counts_.outliers;
  } else {
    ++(track.add(sample) ? counts_.reordered : counts_.dropped);
    repeats_in_track_ = 0;  // They may no longer be the newest.
  }
}

// The sample that overtook it looked like a teleport too, and there must be only one.
void FeedFilter::add_late_teleport(const Sample& sample, Track& track) {
  release(track);
  repeats_in_track_ = 0;
  if (!track.add(sample)) {
    ++counts_.dropped;
    return;
  }
  ++counts_.reordered;
  if (found_after_ < sample.time && sample.time < found_by_) {
    track.join_at(std::exchange(found_by_, found_after_));
    --counts_.teleports;
  }
}

// A feed that is known to repeat will soon move on, so the track coasts meanwhile.
void FeedFilter::add_repeat(const Sample& sample, Track& track) {
  ++repeats_in_run_;
  const bool habitual = velocity_ != Vec3(0) && move_interval_ > 1.5 * interval_;
  if (habitual && sample.time - anchor_.time < move_interval_ + interval_) {
    repeat_ = sample;
  } else {
    repeat_.reset();
    track.add(sample);
    ++repeats_in_track_;
  }
}

// Now that it has moved again: were those stale repeats, or had it stopped?
void FeedFilter::end_repeats(const Sample& next, Track& track) {
  const Seconds run = next.time - anchor_.time;
  const Seconds longest = std::clamp(kLongestRepeatIntervals * interval_, kLongestRepeats, 1.0);
  if (run <= longest && velocity_ != Vec3(0)) {
    track.drop_newest(repeats_in_track_);
    counts_.repeats += repeats_in_run_;
    move_interval_ = std::max(run, move_interval_ * 0.95);
  } else if (repeats_in_run_ > 0) {
    release(track);
    anchor_ = last_seen_;
    velocity_ = Vec3(0);
  }
  repeat_.reset();
  repeats_in_track_ = repeats_in_run_ = 0;
}

void FeedFilter::settle_doubt(const Sample& next, Track& track) {
  const Sample doubtful = doubtful_.value_or(next);
  doubtful_.reset();
  const Vec3 there = velocity_between(anchor_, doubtful);
  const Vec3 onward = velocity_between(doubtful, next);
  // It is an outlier if the next sample leaps away from it again, and not just onward.
  const bool leaps_again = !next.teleport && !is_gap(next.time - doubtful.time) &&
                           is_leap(doubtful, next, glm::length(velocity_));
  const Metres direct = glm::distance(anchor_.position, next.position);
  const Metres detour = glm::distance(anchor_.position, doubtful.position) +
                        glm::distance(doubtful.position, next.position);
  if (leaps_again && glm::dot(there, onward) < 0 && detour > 2 * direct) {
    ++counts_.outliers;
    return;
  }
  accept_leap(doubtful, next.teleport ? Vec3(0) : onward, track);
}

void FeedFilter::accept_leap(const Sample& leap, const Vec3& velocity_after, Track& track) {
  const bool teleport = is_teleport(leap, velocity_after);
  if (teleport) {
    ++counts_.teleports;
    found_after_ = anchor_.time;
    found_by_ = leap.time;
  }
  accept(leap, teleport, track);
}

void FeedFilter::expire(Seconds now, Track& track) {
  // Placements that come seconds apart are not a stream, and no next sample is due.
  constexpr Seconds kShortestWait = 0.05;
  constexpr Seconds kSlowestStream = 1.5;
  const bool streaming = seen_ >= kKnownAfter && interval_ < kSlowestStream;
  if (now > last_seen_.time + kShortestWait + (streaming ? 1.5 * interval_ : 0)) {
    release(track);
  }
}

void FeedFilter::release(Track& track) {
  if (const std::optional<Sample> repeat = std::exchange(repeat_, std::nullopt)) {
    track.add(*repeat);
    ++repeats_in_track_;
  }
  if (const std::optional<Sample> doubtful = std::exchange(doubtful_, std::nullopt)) {
    accept_leap(*doubtful, Vec3(0), track);
  }
}

void FeedFilter::end(Track& track) {
  release(track);
  *this = FeedFilter(counts_);
}

void FeedFilter::accept(Sample sample, bool teleport, Track& track) {
  if (teleport) {
    reach_start_ = sample;
  } else {
    velocity_ = velocity_between(anchor_, sample);
    learn_scale(sample);
  }
  anchor_ = sample;
  repeats_in_track_ = repeats_in_run_ = 0;
  // A run's first sample starts a segment by itself, or carries on from a mover.
  sample.teleport = sample.teleport || (teleport && seen_ > 0);
  track.add(sample);
}

void FeedFilter::learn_scale(const Sample& sample) {
  const Seconds span = sample.time - reach_start_.time;
  if (is_gap(sample.time - anchor_.time) || span < 0) {
    reach_start_ = sample;
    return;
  }
  const Metres covered = glm::distance(sample.position, reach_start_.position);
  if (span >= kReachWindow) {
    reach_ *= exact::exp(-std::min(span, 2 * kReachWindow) / kReachMemory);
    reach_start_ = sample;
  }
  reach_ = std::max(reach_, covered);
}

void FeedFilter::keep(Archive& archive) {
  archive.keep(counts_, delay_, seen_, last_seen_, anchor_, velocity_, doubtful_, repeat_,
               found_after_, found_by_, repeats_in_track_, repeats_in_run_, interval_,
               move_interval_, reach_, reach_start_);
}

}  // namespace camrig
