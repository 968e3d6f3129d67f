#pragma once

#include "net/server_clock.h"
#include "net/site.h"
#include "service/service.h"

namespace camrig {

// /healthz, /readyz and /metrics, as this peer may see them.
StatusPages status_pages_for(const Service& service, const Site& site, const ServerClock& clock,
                             const Peer& peer);

}  // namespace camrig
