#pragma once

#include <string_view>

#include "base/result.h"

namespace camrig {

// Refuses the JSON of a glTF file if tinygltf would crash on it, or misread it in silence. Other
// faults are left for tinygltf to name.
Result<> check_gltf_json(std::string_view json);

}  // namespace camrig
