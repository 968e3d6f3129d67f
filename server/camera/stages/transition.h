#pragma once

#include <array>
#include <cstdint>

#include "camera/rig.h"

namespace camrig {

enum class TransitionStyle : std::uint8_t { Decay, Blend, Cut };

struct TransitionSettings {
  TransitionStyle style = TransitionStyle::Decay;
  Seconds time = 0;
};

TransitionSettings read_transition(ParamReader& params);

// Hides a sudden change in what a rig wants, by adding the difference from what was shown and
// letting it die away. Only that difference is kept, so any number of interruptions cost nothing.
//
// The difference is measured about the point of interest: the camera swings round its subject and
// keeps it in frame, and the side that it passes on is settled once, at the start. A camera that
// stands still, and that the change does not move, only turns.
class Transition {
 public:
  // The next `apply` starts from what was last shown. `before` is where the changed rig would have
  // stood then. While a user is `steering`, their turning is not mistaken for the camera's
  // momentum.
  void begin(const Shot& before, const Shot& wanted, Seconds dt, bool steering);

  // Returns what to show.
  const Shot& apply(const Shot& wanted, const TransitionSettings& settings, Seconds dt);

  // Shows `view` at rest, with no difference left.
  const Shot& cut_to(const Shot& view);

  [[nodiscard]] const Shot& shown() const { return shown_; }
  // Between `begin` and the next `apply`.
  [[nodiscard]] bool is_beginning() const { return active_ && elapsed_ == 0; }
  // Where the camera is with `share` of the difference left. From 1 to 0, that is its path.
  [[nodiscard]] Vec3 position_with(const Shot& wanted, double share) const;

  void keep(Archive& archive) {
    archive.keep(active_, in_place_, shown_, shown_before_, offset_, elapsed_);
  }

 private:
  // Rows: the point of interest; a rotation in the camera's own axes; and yaw, distance and lens.
  using Offset = std::array<Vec3, 3>;

  static Offset between(const Shot& from, const Shot& to);
  [[nodiscard]] Shot moved(const Shot& view, const Offset& offset) const;
  void blend(Seconds remaining, Seconds dt);

  bool active_ = false;
  bool in_place_ = false;
  Shot shown_;
  Shot shown_before_;
  std::array<Smoother<Vec3>, 3> offset_;
  Seconds elapsed_ = 0;
};

}  // namespace camrig
