// What a user would run in place of a `chase` camera. Each gives nanoseconds for one camera's step.
#pragma once

#include <filesystem>

#include "town.h"

namespace camrig::bench {

// What a game would write by hand: ease towards a point behind the target, and look at it.
Result<double> bare_follow_step(const Town& town, int cameras);

// npm's camera-controls, in whichever way and at whichever count it is fastest.
Result<double> camera_controls_step(const std::filesystem::path& folder);

}  // namespace camrig::bench
