#pragma once

#include <cstdint>

namespace camrig {

// Numbered as `Role` in camrig.proto, which explains them.
enum class Role : std::uint8_t { Spectator = 1, Feeder, Operator };

}  // namespace camrig
