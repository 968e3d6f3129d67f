#pragma once

#include "camera/director/option.h"

namespace camrig::director {

// What it costs to cut, at the playhead, from the shot on air to `next`, for breaking the rules of
// continuity. `shown` is the picture as it really is.
double continuity_cost(const Option& on_air, const View& shown, const Option& next,
                       const Forecast& forecast, std::span<const Claim> claims);

}  // namespace camrig::director
