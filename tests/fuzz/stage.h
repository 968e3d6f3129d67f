#pragma once

#include <string>
#include <vector>

#include "files/scenes/scene.h"

// A small room for inputs to act on.
namespace camrig::fuzz {

// It has a level that scenes can name.
inline constexpr const char* kStageFolder = CAMRIG_SOURCE_DIR "/tests/fixtures/format-1";

// A level, an obstacle, the targets `hero`, `rival` and `player`, and the camera `tv`.
extern const std::string_view kStageText;
const Scene& stage();

// A camera `cam` or two for each rig in the catalogue, which the stage accepts.
const std::vector<SetCamera>& camera_of_each_rig();

}  // namespace camrig::fuzz
