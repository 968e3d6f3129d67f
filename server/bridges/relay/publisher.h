#pragma once

#include <memory>

#include "bridges/relay/bus.h"
#include "bridges/relay/subjects.h"

namespace camrig {

// An origin's side: it publishes what each room's spectators may see, and answers relays.
std::unique_ptr<Bridge> make_publisher(std::unique_ptr<Bus> bus, Subjects subjects);

}  // namespace camrig
