#pragma once

#include <string_view>

#include "room/cameras.h"

namespace camrig {

// Checks the cameras that the camera `name` would watch or show, if it were given `setup`.
Result<> check_links(const Cameras& cameras, std::string_view name, const CameraSetup& setup);

}  // namespace camrig
