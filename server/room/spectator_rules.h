#pragma once

#include <cmath>
#include <cstdint>

#include "base/limits.h"
#include "base/result.h"
#include "math/types.h"

namespace camrig {

inline constexpr std::uint32_t kMostOwnCameras = 16;

// What a served room gives its spectators (docs/spectators.md). The room itself never sees this.
struct SpectatorRules {
  Seconds delay = 0;
  std::uint32_t cameras = 0;  // Of its own, for each.
};

inline Result<> check_spectator_delay(Seconds delay) {
  if (!(delay >= 0 && delay <= limits::kDelaySeconds)) {
    return invalid_field("spectator_delay", "must be from 0 to {:g} s, not {:g}",
                         limits::kDelaySeconds, delay);
  }
  return {};
}

inline Result<> check_spectator_cameras(double count) {
  if (!(count >= 0 && count <= kMostOwnCameras && count == std::floor(count))) {
    return invalid_field("spectator_cameras", "must be a whole number from 0 to {}, not {:g}",
                         kMostOwnCameras, count);
  }
  return {};
}

}  // namespace camrig
