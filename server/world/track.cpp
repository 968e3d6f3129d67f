#include "world/track.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "math/rotation.h"

namespace camrig {
namespace {

// Times closer than this are the same, whatever rounding did to them.
constexpr Seconds kInstant = 1e-7;

// Velocity is measured over chords at least this long, so that a fast feed's noise averages out.
constexpr Seconds kChordSeconds = 0.09;

// A target with no orientation keeps its heading below this speed, in metres a second.
constexpr double kTurningSpeed = 0.2;
// Nor does it turn more tightly than this, so that one which sways on the spot does not spin.
constexpr Metres kTurningRadius = 1;

// Samples further apart than this are single placements, and say nothing about velocity.
constexpr Seconds kStreamSeconds = 1.5;

constexpr Seconds kOvertakenSeconds = 0.25;

// No feed is faster. Samples closer than this came in a burst.
constexpr Seconds kShortestInterval = 1e-3;

std::optional<Seconds> source_time_between(const Sample& from, const Sample& to, double fraction) {
  if (!from.stamp) {
    return std::nullopt;
  }
  const bool same_clock = to.stamp && to.mapping == from.mapping;
  return *from.stamp + (fraction * (same_clock ? *to.stamp - *from.stamp : to.time - from.time));
}

double ground_speed(const Vec3& velocity) {
  return glm::length(Vec2{velocity.x, velocity.z});
}

std::optional<Radians> own_heading(const Sample& sample, const Vec3& travel) {
  if (sample.orientation) {
    return yaw_of(*sample.orientation * kForward);
  }
  return ground_speed(travel) < kTurningSpeed ? std::nullopt : yaw_of(travel);
}

}  // namespace

Quat Sighting::facing() const {
  return orientation ? *orientation : yaw_rotation(heading);
}

bool Track::was_overtaken_by_removal(const Sample& sample) const {
  const Seconds early_by = entries_.empty() ? kNever : entries_.back().gone_after - sample.time;
  return sample.stamp && early_by > kInstant && early_by < kOvertakenSeconds;
}

void Track::drop_newest(std::size_t count) {
  for (; count > 0 && entries_.size() > 1; --count) {
    entries_.pop_back();
    ++rewrites_;
  }
}

bool Track::add(const Sample& sample) {
  // A clock that is mapped afresh can step back over samples that it had placed in the future.
  while (!entries_.empty() && newest().mapping != sample.mapping && newest().time > sample.time) {
    entries_.pop_back();
    interest_.drop_after(sample.time);
    ++rewrites_;
  }
  const bool extends = entries_.empty() || sample.time >= newest().time;
  if (extends && !entries_.empty() && removed() && !interest_.empty()) {
    interest_.set(sample.time, InterestHistory::kUsual);
  }
  std::size_t index = extends ? entries_.end_index() : count_up_to(sample.time);
  if (entries_.end_index() - index > limits::kReorderSamples) {
    return false;
  }
  if (const std::optional<std::size_t> same = same_instant(sample, index)) {
    index = *same;
    Entry& entry = entries_[index];
    const Sample replaced = std::exchange(entry.sample, sample);
    entry.sample.time = replaced.time;
    entry.sample.teleport = sample.teleport || replaced.teleport;
    if (index + 1 == entries_.end_index()) {
      entry.gone_after = kNever;
    }
    ++rewrites_;
  } else {
    entries_.insert(index, {.sample = sample});
    rewrites_ += extends ? 0 : 1;
  }
  for (; index < entries_.end_index(); ++index) {
    derive(index);
  }
  if (entries_.size() > limits::kSamplesPerTrack - 1) {
    entries_.pop_front();
  }
  coast_velocity_ = steady_velocity();
  return true;
}

void Track::join_at(Seconds time) {
  const std::size_t next = count_up_to(time);
  if (next == entries_.begin_index()) {
    return;
  }
  entries_[next - 1].sample.teleport = false;
  for (std::size_t index = next - 1; index < entries_.end_index(); ++index) {
    derive(index);
  }
  coast_velocity_ = steady_velocity();
  ++rewrites_;
}

void Track::remove(Seconds time) {
  entries_.back().gone_after = std::max(time, newest().time);
}

void Track::forget_before(Seconds time) {
  interest_.forget_before(time);
  while (entries_.size() > 2 && entries_[entries_.begin_index() + 1].sample.time <= time) {
    entries_.pop_front();
  }
}

std::optional<Sighting> Track::at(Seconds time) const {
  Cursor cursor{entries_.end_index()};
  return at(time, cursor);
}

std::optional<Sighting> Track::at(Seconds time, Cursor& cursor) const {
  const Seconds latest = time + kInstant;
  const std::size_t end = entries_.end_index();
  const auto covers = [&](std::size_t index) {
    return index >= entries_.begin_index() && index < end &&
           entries_[index].sample.time <= latest &&
           (index + 1 == end || entries_[index + 1].sample.time > latest);
  };
  if (covers(cursor.index + 1)) {
    ++cursor.index;
  } else if (!covers(cursor.index)) {
    const std::size_t next = count_up_to(latest);
    if (next == entries_.begin_index()) {
      return std::nullopt;
    }
    cursor.index = next - 1;
  }

  const Entry& entry = entries_[cursor.index];
  const Sample& from = entry.sample;
  if (time > entry.gone_after + kInstant) {
    return std::nullopt;
  }
  const Seconds elapsed = std::max(time - from.time, 0.0);
  Sighting seen{from.position, entry.heading, from.orientation, from.stamp, entry.segment};

  if (cursor.index + 1 < end && entries_[cursor.index + 1].segment == entry.segment) {
    const Entry& next = entries_[cursor.index + 1];
    const Sample& to = next.sample;
    const double fraction = elapsed / (to.time - from.time);
    seen.position += fraction * (to.position - from.position);
    seen.velocity = to.time - from.time >= kShortestInterval
                        ? (to.position - from.position) * (1 / (to.time - from.time))
                        : Vec3(0);
    seen.heading += fraction * (next.heading - entry.heading);
    seen.source_time = source_time_between(from, to, fraction);
    if (from.orientation && to.orientation) {
      const Quat& start = *from.orientation;
      const Quat change = same_sign(*to.orientation, start) - start;
      seen.orientation = glm::normalize(start + (change * fraction));
    }
    return seen;
  }
  if (from.stamp) {
    seen.source_time = *from.stamp + elapsed;
  }
  if (cursor.index + 1 == end && elapsed <= kCoastSeconds) {
    seen.velocity = coast_velocity_;
  }
  if (cursor.index + 1 == end && elapsed > kInstant) {
    seen.position += coast_velocity_ * std::min(elapsed, kCoastSeconds);
    seen.evidence = elapsed <= kCoastSeconds ? Evidence::Coasting : Evidence::Stale;
  }
  return seen;
}

Box Track::bounds(Seconds from, Seconds to) const {
  Box box;
  const std::size_t next = count_up_to(to + kInstant);
  for (std::size_t index = std::max(count_up_to(from), entries_.begin_index() + 1) - 1;
       index < std::min(next + 1, entries_.end_index()); ++index) {
    box.cover(entries_[index].sample.position);
  }
  if (next == entries_.end_index()) {
    box.cover(newest().position + (coast_velocity_ * kCoastSeconds));
  }
  return box;
}

Seconds Track::silence_at(Seconds time) const {
  const std::size_t next = count_up_to(time + kInstant);
  if (next == entries_.begin_index()) {
    return 0;
  }
  const Entry& last = entries_[next - 1];
  const bool carries_on = next < entries_.end_index() && entries_[next].segment == last.segment;
  return carries_on ? 0 : std::max(time - last.sample.time, 0.0);
}

void Track::prefetch_from(const Cursor& cursor) const {
  for (std::size_t index = cursor.index + 1; index < cursor.index + 3; ++index) {
    prefetch(&entries_[index], sizeof(Entry));
  }
}

void Track::expect_from(const Cursor& cursor, Footprint& footprint) const {
  footprint.add(entries_[cursor.index + 1]);
  footprint.add(entries_[cursor.index + 2]);
}

void Track::keep_recent(Archive& archive, Seconds span) {
  entries_.keep_recent(archive, span, [](const Entry& entry) { return entry.sample.time; });
  archive.keep(coast_velocity_, suggested_delay_, rewrites_, interest_);
}

// The index of the first entry later than `time`.
std::size_t Track::count_up_to(Seconds time) const {
  return entries_.partition_point([time](const Entry& entry) { return entry.sample.time <= time; });
}

// A repeat keeps its stamp, but the clock may have been slewed since, so it lands beside its twin.
std::optional<std::size_t> Track::same_instant(const Sample& sample, std::size_t next) const {
  for (const std::size_t index : {next - 1, next}) {
    if (index < entries_.begin_index() || index >= entries_.end_index()) {
      continue;
    }
    const Sample& other = entries_[index].sample;
    const bool same_stamp =
        sample.stamp && sample.stamp == other.stamp && sample.mapping == other.mapping;
    if (same_stamp || std::abs(other.time - sample.time) <= kInstant) {
      return index;
    }
  }
  return std::nullopt;
}

// The newest entry at least `span` before `end`, or failing that the first of its segment and
// mapping. Where a clock was mapped afresh, the time between two samples is not the true one.
std::size_t Track::chord_start(std::size_t end, Seconds span) const {
  constexpr std::size_t kMostSteps = 128;
  const std::size_t first = end - std::min(end - entries_.begin_index(), kMostSteps);
  const Entry& last = entries_[end];
  std::size_t start = end;
  while (start > first && entries_[start - 1].segment == last.segment &&
         entries_[start - 1].sample.mapping == last.sample.mapping &&
         last.sample.time - entries_[start].sample.time < span) {
    --start;
  }
  return start;
}

Vec3 Track::chord_velocity(std::size_t start, std::size_t end) const {
  const Sample& from = entries_[start].sample;
  const Sample& to = entries_[end].sample;
  return start == end ? Vec3(0) : (to.position - from.position) / (to.time - from.time);
}

// As much of the latest velocity as the one before it bears out. A single step, or a stop, coasts
// nowhere.
Vec3 Track::steady_velocity() const {
  const std::size_t end = entries_.end_index() - 1;
  const std::size_t middle = chord_start(end, kChordSeconds);
  const std::size_t start = chord_start(middle, kChordSeconds);
  // Unstamped samples that arrive in a burst would seem absurdly fast.
  const Seconds span = newest().time - entries_[middle].sample.time;
  if (span < kChordSeconds || span > kStreamSeconds) {
    return Vec3(0);
  }
  const Vec3 latest = chord_velocity(middle, end);
  const double squared = glm::dot(latest, latest);
  const double borne_out = glm::dot(latest, chord_velocity(start, middle));
  return borne_out > 0 ? latest * std::min(borne_out / squared, 1.0) : Vec3(0);
}

// The way that a target with no orientation is going. Zero for one that has its own.
Vec3 Track::travel(std::size_t index) const {
  return entries_[index].sample.orientation
             ? Vec3(0)
             : chord_velocity(chord_start(index, kChordSeconds), index);
}

// Works out what an entry takes from those before it.
void Track::derive(std::size_t index) {
  Entry& entry = entries_[index];
  if (index == entries_.begin_index()) {
    entry.segment = entries_.size() > 1 ? entries_[index + 1].segment : entry.segment;
    const Quat facing = entry.sample.orientation.value_or(kUnrotated);
    entry.heading = own_heading(entry.sample, travel(index)).value_or(twist_of(facing));
    return;
  }
  Entry& before = entries_[index - 1];
  const bool continues = !entry.sample.teleport && before.gone_after == kNever;
  entry.segment = before.segment + (continues ? 0 : 1);
  const Vec3 velocity = travel(index);
  entry.heading =
      nearest_turn(own_heading(entry.sample, velocity).value_or(before.heading), before.heading);

  // A segment's first sample has not travelled yet, so it faces the way that it sets off.
  const bool sets_off =
      index - 1 == entries_.begin_index() || entries_[index - 2].segment != before.segment;
  if (continues && sets_off && !before.sample.orientation) {
    before.heading = entry.heading;
  } else if (continues && !entry.sample.orientation) {
    const Radians most =
        ground_speed(velocity) * (entry.sample.time - before.sample.time) / kTurningRadius;
    entry.heading = std::clamp(entry.heading, before.heading - most, before.heading + most);
  }
}

}  // namespace camrig
