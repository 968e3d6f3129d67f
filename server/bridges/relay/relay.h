#pragma once

#include <memory>

#include "bridges/relay/bus.h"
#include "bridges/relay/subjects.h"

namespace camrig {

// A relay's side: it opens each room that an origin announces, in a service whose `Access` is a
// relay's, and listens to the cameras that the service's clients watch.
std::unique_ptr<Bridge> make_relay(std::unique_ptr<Bus> bus, Subjects subjects);

}  // namespace camrig
