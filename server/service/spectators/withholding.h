#pragma once

#include <optional>
#include <string_view>

#include "room/room.h"

namespace camrig {

// Nothing for "auto", whose figure tells of the live feed.
std::optional<Seconds> delay_set_for(const Camera& camera);

// The refusal of a camera whose delay is below the `least` that spectators may watch.
Failure withheld_camera(std::string_view name, std::optional<Seconds> delay, Seconds least);

}  // namespace camrig
