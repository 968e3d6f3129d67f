#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "files/scenes/scene_outputs.h"
#include "service/bridge.h"

namespace camrig {

// For each room, the bridge that sends its scene's outputs (docs/studio.md). Every destination is
// looked up here, and nothing can add or change one afterwards.
Result<std::map<std::string, std::unique_ptr<Bridge>>> open_studio(
    std::span<const StudioOutput> outputs);

}  // namespace camrig
