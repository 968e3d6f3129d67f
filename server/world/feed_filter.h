#pragma once

#include <cstdint>
#include <optional>

#include "world/auto_delay.h"
#include "world/track.h"

namespace camrig {

// What a feed has needed. `FeedCounts` in camrig.proto explains each.
struct FeedCounts {
  std::uint64_t samples = 0;
  std::uint64_t repeats = 0;
  std::uint64_t outliers = 0;
  std::uint64_t teleports = 0;
  std::uint64_t gaps = 0;
  std::uint64_t reordered = 0;
  std::uint64_t dropped = 0;

  void keep(Archive& archive) {
    archive.keep(samples, repeats, outliers, teleports, gaps, reordered, dropped);
  }
};

// Cleans one target's samples on their way into its track: it drops stale repeats and lone
// outliers, and marks teleports. A doubtful sample is held back until the next one shows what it
// was. Every threshold follows the feed's own scale. docs/feeds.md has the rules.
class FeedFilter {
 public:
  FeedFilter() = default;

  void add(const Sample& sample, Seconds arrival, Track& track);

  // Releases a held sample if nothing has come to settle it by `now`.
  void expire(Seconds now, Track& track);

  // The target is gone, or a mover takes it over. The counts stay.
  void end(Track& track);

  [[nodiscard]] bool is_holding() const { return doubtful_ || repeat_; }
  [[nodiscard]] const FeedCounts& counts() const { return counts_; }
  // The time of the newest sample that has come, and whether a gap lies between that and `now`.
  [[nodiscard]] Seconds last_heard() const { return last_seen_.time; }
  [[nodiscard]] bool is_silent_at(Seconds now) const { return is_gap(now - last_seen_.time); }
  // The time of the newest sample that was taken for a teleport.
  [[nodiscard]] Seconds last_teleport() const { return found_by_; }

  void keep(Archive& archive);

 private:
  explicit FeedFilter(const FeedCounts& counts) : counts_(counts) {}

  [[nodiscard]] bool is_gap(Seconds interval) const;
  [[nodiscard]] bool is_leap(const Sample& from, const Sample& to, double usual_speed) const;
  [[nodiscard]] bool is_teleport(const Sample& to, const Vec3& velocity_after) const;
  [[nodiscard]] bool is_out_of_order(const Sample& sample) const;

  void add_late(const Sample& sample, Track& track);
  void add_late_teleport(const Sample& sample, Track& track);
  void add_repeat(const Sample& sample, Track& track);
  void end_repeats(const Sample& next, Track& track);
  void settle_doubt(const Sample& next, Track& track);
  void release(Track& track);
  void accept_leap(const Sample& leap, const Vec3& velocity_after, Track& track);
  void accept(Sample sample, bool teleport, Track& track);
  void learn_scale(const Sample& sample);

  FeedCounts counts_;
  AutoDelay delay_;

  // Of the present run: since the first sample, or since `end`.
  std::uint64_t seen_ = 0;
  Sample last_seen_;
  Sample anchor_;  // Where the next move starts from.
  Vec3 velocity_{};
  std::optional<Sample> doubtful_;
  std::optional<Sample> repeat_;
  // The newest teleport that was found, and not flagged, lies between these times.
  Seconds found_after_ = 0;
  Seconds found_by_ = 0;
  std::size_t repeats_in_track_ = 0;
  std::size_t repeats_in_run_ = 0;

  Seconds interval_ = 0;       // Usual time between samples.
  Seconds move_interval_ = 0;  // Longest lately between those that are not repeats.
  Metres reach_ = 0;           // Furthest that it has lately gone in half a second.
  Sample reach_start_;
};

}  // namespace camrig
