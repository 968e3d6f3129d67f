#pragma once

#include <string>

#include "base/result.h"
#include "room/command.h"

namespace camrig {

// The `SetObstacle` that the keys of an [obstacles.NAME] describe. The room checks its values.
Result<Action> parse_obstacle(const std::string& name, const Params& params, Frame frame);

}  // namespace camrig
