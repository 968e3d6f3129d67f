#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "math/types.h"

namespace camrig {

// How a leg, from one key to the next, is paced.
enum class Pacing : std::uint8_t { Smooth, Linear, EaseIn, EaseOut, EaseInOut };

struct Leg {
  Seconds start = 0;
  Seconds length = 0;
  Pacing pacing = Pacing::Smooth;
};

// One number through a row of keys: a cubic for each leg, which never leaves the range between that
// leg's two keys. Its slopes are Fritsch and Butland's, as in PCHIP.
class KeyCurve {
 public:
  KeyCurve() = default;

  // There is one more value than there are legs. A leg with a value at only one end holds it. The
  // curve starts and ends at rest, unless it is `closed`: then its last key flows on as its first.
  KeyCurve(std::span<const Leg> legs, std::span<const std::optional<double>> values, bool closed);

  // `share` is from 0 to 1.
  [[nodiscard]] double at(std::size_t leg, double share) const {
    const Cubic& cubic = cubics_[leg];
    return cubic.start + (share * (cubic.linear + (share * (cubic.square + (share * cubic.cube)))));
  }

 private:
  struct Cubic {
    double start = 0;
    double linear = 0;
    double square = 0;
    double cube = 0;
  };

  std::vector<Cubic> cubics_;
};

}  // namespace camrig
