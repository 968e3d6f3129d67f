#pragma once

#include <algorithm>
#include <array>

#include "math/smoother.h"

namespace camrig {

// How much of the boom is let out, as a share of the rig's length. It comes in at a set rate, waits
// a moment in case more walls follow, and eases out.
class Reel {
 public:
  void reset(double share);

  // `rate` is in shares a second.
  void step(double wanted, double rate, Seconds ease_out, Seconds dt);

  // For a wall that is there already: it is no longer than `share`, at once.
  void stop_at(double share);

  [[nodiscard]] double share() const { return std::clamp(share_.value(), 0.0, 1.0); }
  [[nodiscard]] double velocity() const { return share_.velocity(); }

  void keep(Archive& archive) { archive.keep(lately_, age_, goal_, share_); }

  // By which the share trails what is wanted, on the way in.
  static constexpr Seconds kLag = 0.25;

 private:
  // The least that was wanted in each of the last few tenths of a second, newest first.
  std::array<double, 6> lately_{};
  Seconds age_ = 0;
  Smoother<double> goal_;
  Smoother<double> share_;
};

}  // namespace camrig
