#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/result.h"
#include "net/site.h"
#include "service/service.h"

namespace camrig {

using ReadTokens = std::function<Result<Tokens>()>;

struct TlsOptions {
  // Paths of PEM files. Both are empty for a server without TLS.
  std::string certificate;
  std::string key;
  bool allow_plain = false;  // From anywhere. From loopback it always is.
};

// A stop may take 5 s in all, and clients and bridges need the rest.
inline constexpr Seconds kLongestDrain = 3;

struct ListenOptions {
  std::string host = "127.0.0.1";
  std::uint16_t port = 7760;  // 0 takes any free port.
  SiteOptions site;
  TlsOptions tls;
  bool may_be_public = false;    // Someone has said who may join, so `host` need not be loopback.
  ReadTokens reread_tokens;      // For SIGHUP, on a thread of its own. May be empty.
  std::optional<Seconds> drain;  // How long it serves on after SIGTERM, without being ready.
  std::function<bool()> should_stop;  // Asked after each pass over the rooms. May be empty.
};

// Serves TCP and UDP on one port, and ticks the rooms, until SIGINT or SIGTERM. `on_ready` is
// called once the port is open, with the viewer's address, as "http://host:port". The caller must
// have called `watch_stop_signals`.
Result<> run_server(const ListenOptions& listen, ServiceOptions options,
                    const std::function<void(const std::string& address)>& on_ready = {});

}  // namespace camrig
