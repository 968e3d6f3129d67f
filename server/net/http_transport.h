#pragma once

#include "net/site.h"
#include "net/transport.h"

namespace camrig {

// Answers requests from `site`, until one upgrades the connection to a WebSocket.
std::unique_ptr<Transport> make_http_transport(const Site& site);

}  // namespace camrig
