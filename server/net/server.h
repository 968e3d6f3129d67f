#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/result.h"
#include "net/site.h"
#include "service/service.h"

namespace camrig {

struct ListenOptions {
  std::string host = "127.0.0.1";
  std::uint16_t port = 7760;  // 0 takes any free port.
  SiteOptions site;
};

// Serves TCP and UDP on one port, and ticks the rooms, until SIGINT or SIGTERM. `on_ready` is
// called once the port is open, with an address to reach it at, as "host:port".
Result<> run_server(const ListenOptions& listen, ServiceOptions options,
                    const std::function<void(const std::string& address)>& on_ready = {});

}  // namespace camrig
