#pragma once

#include <vector>

#include "camera/director/option.h"
#include "camera/director/own_shot.h"
#include "camera/director/sources.h"

namespace camrig::director {

// The first two add whom the shot is of to the forecast, so they come before its heat is judged.
Option option_of(const Source& source, Forecast& forecast);
Option option_of(const OwnShot& on_air, Forecast& forecast);

// Adds shots of the director's own, of the events to come and of the hottest actors.
void propose_own_shots(const Forecast& forecast, std::span<const Claim> claims,
                       std::vector<Option>& options);

}  // namespace camrig::director
