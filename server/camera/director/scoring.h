#pragma once

#include "camera/director/option.h"

namespace camrig::director {

// Fills in what the option is worth, as if nothing could hide an actor.
void score(Option& option, const Forecast& forecast, std::span<const Claim> claims);

// Scores it again, with the room's scenery in the way.
void score_among_walls(Option& option, const Forecast& forecast, std::span<const Claim> claims);

void score_as_blind(Option& option);

}  // namespace camrig::director
