#pragma once

#include <cstdint>
#include <memory>

#include "service/bridge.h"

namespace camrig {

// Tells Agones when the server is ready, and that its ticks still run.
class AgonesBridge : public Bridge {
 public:
  // Agones has given this server to a match.
  [[nodiscard]] virtual bool is_allocated() const = 0;
};

// `port` is the sidecar's, on loopback.
std::unique_ptr<AgonesBridge> make_agones_bridge(std::uint16_t port);

// Agones then deletes the pod, so call it last, once the logs are closed.
void say_shutdown_to_agones(std::uint16_t port);

}  // namespace camrig
