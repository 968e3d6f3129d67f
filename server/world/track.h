#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "base/prefetch.h"
#include "math/types.h"
#include "world/auto_delay.h"
#include "world/box.h"
#include "world/interest.h"
#include "world/ring.h"

namespace camrig {

// Where a target was at one instant.
struct Sample {
  Seconds time = 0;  // Room time.
  Vec3 position{};
  std::optional<Quat> orientation;  // Of unit length.
  std::optional<Seconds> stamp;     // The same instant on the feeder's clock.
  std::uint64_t mapping = 0;        // Of that clock: `SourceClock::mapping`.
  bool teleport = false;

  void keep(Archive& archive) {
    archive.keep(time, position, orientation, stamp, mapping, teleport);
  }
};

enum class Evidence : std::uint8_t {
  Measured,  // Between samples.
  Coasting,  // A little past the newest.
  Stale,     // Further past it, and at rest.
};

// A track, read at some time.
struct Sighting {
  Vec3 position{};
  Radians heading = 0;
  std::optional<Quat> orientation;  // Absent if the feeder gave none.
  std::optional<Seconds> source_time;
  std::uint32_t segment = 0;  // Changes at a teleport, and when a removed target returns.
  Evidence evidence = Evidence::Measured;
  Vec3 velocity{};

  // `orientation`, or else upright on `heading`.
  [[nodiscard]] Quat facing() const;

  void keep(Archive& archive) {
    archive.keep(position, heading, orientation, source_time, segment, evidence, velocity);
  }
};

// A target's timestamped recent history. Samples may come in any order.
class Track {
 public:
  // How long a target that falls silent is assumed to keep going.
  static constexpr Seconds kCoastSeconds = 0.2;

  // Remembers where a reader was, so that its next read needs no search.
  struct Cursor {
    std::size_t index = 0;
  };

  // A sample for an instant that already has one replaces it. False if it is too late to place.
  bool add(const Sample& sample);

  // The sample at `time` was taken for a teleport, but follows on from the one before it.
  void join_at(Seconds time);

  // Takes back the newest samples, but never the last one left.
  void drop_newest(std::size_t count);

  // Whether the sample was on its way when the target was removed, and must not bring it back.
  [[nodiscard]] bool was_overtaken_by_removal(const Sample& sample) const;

  // The target is gone after `time`, until another sample comes.
  void remove(Seconds time);

  // Drops what is not needed to read `time` or later, but never so much that the target would seem
  // to have been placed just once.
  void forget_before(Seconds time);

  // Nothing, if the target did not exist then.
  [[nodiscard]] std::optional<Sighting> at(Seconds time, Cursor& cursor) const;
  [[nodiscard]] std::optional<Sighting> at(Seconds time) const;

  // Holds every position that `at` can give between two times.
  [[nodiscard]] Box bounds(Seconds from, Seconds to) const;

  // How long it has been since a sample, if none carries on from that one. Otherwise 0. So whether
  // a target comes back elsewhere later makes no difference.
  [[nodiscard]] Seconds silence_at(Seconds time) const;

  // How much a director wants the target in view. It is 1 until given, and again when a removed
  // target returns.
  [[nodiscard]] double interest_at(Seconds time) const { return interest_.at(time); }
  void set_interest(Seconds time, double interest) { interest_.set(time, interest); }

  // Starts loading what the next read from `cursor` will need.
  void prefetch_from(const Cursor& cursor) const;
  // Notes the same, to be loaded later.
  void expect_from(const Cursor& cursor, Footprint& footprint) const;

  // These four need at least one sample.
  [[nodiscard]] const Sample& newest() const { return entries_.back().sample; }
  [[nodiscard]] Radians newest_heading() const { return entries_.back().heading; }
  [[nodiscard]] bool removed() const { return entries_.back().gone_after != kNever; }
  [[nodiscard]] bool gone_by(Seconds time) const { return entries_.back().gone_after < time; }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  // The least delay at which this track reads smoothly, as whoever fills it judges.
  void suggest_delay(Seconds delay) { suggested_delay_ = delay; }
  [[nodiscard]] Seconds suggested_delay() const { return suggested_delay_; }

  // Rises whenever a sample changes the past, where others only extend it.
  [[nodiscard]] std::uint32_t rewrites() const { return rewrites_; }

  // As `Ring::keep_recent`.
  void keep_recent(Archive& archive, Seconds span);

 private:
  static constexpr Seconds kNever = std::numeric_limits<double>::infinity();

  struct Entry {
    Sample sample;
    Radians heading = 0;  // Unwrapped from the entry before.
    Seconds gone_after = kNever;
    std::uint32_t segment = 0;

    void keep(Archive& archive) { archive.keep(sample, heading, gone_after, segment); }
  };

  [[nodiscard]] std::size_t count_up_to(Seconds time) const;
  [[nodiscard]] std::optional<std::size_t> same_instant(const Sample& sample,
                                                        std::size_t next) const;
  [[nodiscard]] std::size_t chord_start(std::size_t end, Seconds span) const;
  [[nodiscard]] Vec3 chord_velocity(std::size_t start, std::size_t end) const;
  [[nodiscard]] Vec3 steady_velocity() const;
  [[nodiscard]] Vec3 travel(std::size_t index) const;
  void derive(std::size_t index);

  Ring<Entry> entries_;
  Vec3 coast_velocity_{};
  Seconds suggested_delay_ = AutoDelay::kInitial;
  std::uint32_t rewrites_ = 0;
  InterestHistory interest_;
};

}  // namespace camrig
