#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/boxed.h"
#include "base/prefetch.h"
#include "math/smoother.h"
#include "world/tracks.h"

namespace camrig {

class Group;

// An item of the `targets` parameter.
struct Listed {
  std::string name;
  double weight = 1;
  std::optional<Metres> radius;

  bool operator==(const Listed&) const = default;
};

// One of a group, at some instant.
struct Member {
  Vec3 point{};  // Its point of interest.
  std::optional<Metres> radius;
  double presence = 1;  // From 0 to 1, as it fades in and out.
  double settled = 1;   // The same, but it rises only after the fade in.
};

// A group at some instant.
struct Gathering {
  std::span<const Listed> listed;  // Present or not. Empty if the group is everyone.
  std::vector<Member> members;
  Seconds ahead = 0;  // Of the playhead.
};

// What a camera films, at its playhead.
struct Subject {
  Vec3 pivot{};           // The point of interest.
  Sighting target;        // At rest at the origin, for a camera that has no target.
  std::string_view name;  // Of the target. Empty for a group.
  bool has_target = false;
  Vec3 offset{};                     // From the target to the pivot, in the target's own axes.
  bool jumped = false;               // It did not travel here from where it was last read.
  const Gathering* group = nullptr;  // If there is one, `target` is its centre.

  // For what rides on the target: the pivot as it pitches and banks with it too.
  [[nodiscard]] Vec3 pivot_on_body() const { return target.position + (target.facing() * offset); }
};

// The subject from a camera's playhead on, as far as its foresight reaches.
struct Future {
  const Track* track = nullptr;  // Null for a group.
  Seconds time = 0;              // The playhead.
  Seconds step = 0;              // How far that moves in a tick, at full speed or more.
  Seconds reach = 0;
  std::uint32_t segment = 0;
  Vec3 offset{};
  std::uint32_t revision = 0;
  Group* group = nullptr;
  bool backwards = false;  // What is ahead is earlier.
  Footprint* footprint = nullptr;
  // What `shared_at` last gave.
  mutable Seconds shared_ahead = -1;
  mutable std::optional<Subject> shared;

  // Nothing beyond the newest sample, a removal or a teleport.
  [[nodiscard]] std::optional<Subject> at(Seconds ahead, Track::Cursor& cursor) const;
  // The same, until the next call. A camera's smoothers each want the newest instant, and so share
  // one reading of it.
  [[nodiscard]] const std::optional<Subject>& shared_at(Seconds ahead, Track::Cursor& cursor) const;
  // Hints that the next step will read `item`.
  template <typename T>
  void expect(const T& item) const {
    if (footprint != nullptr) {
      footprint->add(item);
    }
  }
  // Changes when what `at` has already given is no longer so.
  [[nodiscard]] std::uint32_t rewrites() const { return revision; }
};

// Reads one target for one camera. When late samples show that the last reading was wrong, as after
// coasting through a gap, the subject eases over to the truth and does not jump.
class SubjectReader {
 public:
  // An empty `target` is no target.
  void aim_at(std::string_view target, const Vec3& pivot);

  // While it runs backwards, velocities are reversed and the future is the past.
  void run_backwards(bool backwards) { backwards_ = backwards; }
  [[nodiscard]] bool is_backwards() const { return backwards_; }

  // Nothing, if the target does not exist at `time`. `dt` is the time since the last read.
  std::optional<Subject> read(const Tracks& tracks, Seconds time, Seconds dt);

  // What follows the last successful read. Nothing if there is no target.
  [[nodiscard]] std::optional<Future> future(Seconds step, Seconds reach) const;

  // For `delay = "auto"`.
  [[nodiscard]] Seconds suggested_delay(const Tracks& tracks);

  // Hints for a read that is coming: first for the track, and once that is loaded, its samples.
  void prefetch_track() const;
  void prefetch_samples(const Tracks& tracks) const;

  // Forgets the last reading, so that the next is the plain truth.
  void restart();

  [[nodiscard]] const std::string& target() const { return target_; }

  void keep(Archive& archive);

 private:
  struct Reading {
    Seconds time = 0;
    Sighting seen;
    std::uint32_t rewrites = 0;

    void keep(Archive& archive) { archive.keep(time, seen, rewrites); }
  };

  // How far the subject is shown from the truth.
  struct Errors {
    Smoother<Vec3> position;
    Smoother<double> heading;
    Smoother<Vec3> rotation;
  };

  void find_track(const Tracks& tracks);
  void absorb_revision(const Reading& last);
  void add_correction(Sighting& seen, Seconds dt);

  std::string target_;
  Vec3 pivot_{};

  const Track* track_ = nullptr;
  std::uint64_t generation_ = 0;
  Track::Cursor cursor_;
  std::optional<Reading> last_;

  bool backwards_ = false;
  bool correcting_ = false;
  // Held apart, since it is seldom used and a smaller camera steps faster.
  Boxed<Errors> errors_{std::make_unique<Errors>()};
};

}  // namespace camrig
