#pragma once

#include <string_view>

namespace camrig {

// This release, such as "0.1.0".
std::string_view version();

}  // namespace camrig
