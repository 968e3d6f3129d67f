#pragma once

#include <array>
#include <cstdint>

#include "camera/rig.h"

namespace camrig {

inline constexpr Degrees kNarrowestFov = 0.1;
inline constexpr Degrees kWidestFov = 179;

enum class TransitionStyle : std::uint8_t { Decay, Blend, Cut };

struct TransitionSettings {
  TransitionStyle style = TransitionStyle::Decay;
  Seconds time = 0;
};

TransitionSettings read_transition(ParamReader& params);

// A shot with its lens.
struct View {
  Shot shot;
  Degrees fov_degrees = 0;
};

// Hides a sudden change in what a rig wants, by adding the difference from what was shown and
// letting it die away. Only that difference is kept, so any number of interruptions cost nothing.
//
// The difference is measured about the point of interest: the camera swings round its subject and
// keeps it in frame, and the side that it passes on is settled once, at the start.
class Transition {
 public:
  // The next `apply` starts from what was last shown. `before` is where the changed rig would have
  // stood then. While a user is `steering`, their turning is not mistaken for the camera's
  // momentum.
  void begin(const View& before, const View& wanted, Seconds dt, bool steering);

  // Returns what to show.
  const View& apply(const View& wanted, const TransitionSettings& settings, Seconds dt);

  // Shows `view` at rest, with no difference left.
  const View& cut_to(const View& view);

  [[nodiscard]] const View& shown() const { return shown_; }

  void hash(StateHash& hash) const;

 private:
  // Rows: the point of interest; a rotation in the camera's own axes; and yaw, distance and lens.
  using Offset = std::array<Vec3, 3>;

  static Offset between(const View& from, const View& to);
  static View moved(const View& view, const Offset& offset);
  void blend(Seconds remaining, Seconds dt);

  bool active_ = false;
  View shown_;
  View shown_before_;
  std::array<Smoother<Vec3>, 3> offset_;
  Seconds elapsed_ = 0;
};

}  // namespace camrig
