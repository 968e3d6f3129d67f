#pragma once

#include "net/site.h"
#include "net/transport.h"

namespace camrig {

// Answers requests from `site`, until one upgrades the connection to a WebSocket. If there is a
// `refusal`, any request but a probe ends the connection with it.
std::unique_ptr<Transport> make_http_transport(const Site& site, CertifiedNames certified = {},
                                               StatusPages status = {},
                                               std::optional<Error> refusal = {});

}  // namespace camrig
