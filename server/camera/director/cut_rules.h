#pragma once

#include "camera/director/option.h"

namespace camrig::director {

// The rules of continuity that a cut at the playhead, from the shot on air to `next`, would break.
// `shown` is the picture as it really is.
Breaches continuity_breaches(const Option& on_air, const View& shown, const Option& next,
                             const Forecast& forecast, std::span<const Claim> claims);

// In seconds of the best picture.
double cost_of(const Breaches& breaches);

}  // namespace camrig::director
