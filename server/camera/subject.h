#pragma once

#include <optional>
#include <string>

#include "math/smoother.h"
#include "world/tracks.h"

namespace camrig {

// What a camera films, at its playhead.
struct Subject {
  Vec3 pivot{};     // The point of interest.
  Sighting target;  // At rest at the origin, for a camera that has no target.
  bool has_target = false;
  bool jumped = false;  // It did not travel here from where it was last read.
};

// Reads one target for one camera. When late samples show that the last reading was wrong, as after
// coasting through a gap, the subject eases over to the truth and does not jump.
class SubjectReader {
 public:
  // An empty `target` is no target.
  void aim_at(const std::string& target, const Vec3& pivot);

  // Nothing, if the target does not exist at `time`. `dt` is the time since the last read.
  std::optional<Subject> read(const Tracks& tracks, Seconds time, Seconds dt);

  // Forgets the last reading, so that the next is the plain truth.
  void restart();

  [[nodiscard]] const std::string& target() const { return target_; }

 private:
  struct Reading {
    Seconds time = 0;
    Sighting seen;
    std::uint32_t rewrites = 0;
  };

  void absorb_revision(const Reading& last);
  void add_correction(Sighting& seen, Seconds dt);

  std::string target_;
  Vec3 pivot_{};

  const Track* track_ = nullptr;
  std::uint64_t generation_ = 0;
  Track::Cursor cursor_;
  std::optional<Reading> last_;

  bool correcting_ = false;
  Smoother<Vec3> position_error_;
  Smoother<double> heading_error_;
  Smoother<Vec3> rotation_error_;
};

}  // namespace camrig
