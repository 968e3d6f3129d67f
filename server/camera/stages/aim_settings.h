#pragma once

#include "camera/rig.h"

namespace camrig {

// The `aim.*` parameters. Places and zones are in shares of the picture, as in `Picture`.
struct AimSettings {
  Vec2 place{};
  Seconds lead = 0;
  Vec2 dead_zone{};  // Half its width and height, as is the limit.
  Vec2 limit{kUnlimited};
  Seconds lag = 0;
  double max_rate = kUnlimited;  // Radians a second.

  bool operator==(const AimSettings&) const = default;
};

AimSettings read_aim(ParamReader& params, const FramingDefaults& defaults);

}  // namespace camrig
