#pragma once

#include <vector>

#include "camera/director/option.h"

namespace camrig::director {

// Adds shots of the director's own, of the events to come and of the hottest actors.
void propose_own_shots(const Forecast& forecast, std::span<const Claim> claims,
                       std::vector<Option>& options);

}  // namespace camrig::director
