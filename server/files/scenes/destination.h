#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace camrig {

// Where a scene sends datagrams.
struct Destination {
  std::string host;        // An address or a name.
  std::uint16_t port = 0;  // 0 if none was written.
  // For multicast.
  std::string interface;  // Its name, or one of its addresses. If empty, the routes choose.
  std::optional<std::uint32_t> ttl;
};

// Reads HOST, HOST:PORT or [IPV6]:PORT, with or without udp:// before it, as the value of `key`.
Result<Destination> parse_destination(std::string_view key, std::string_view typed);

}  // namespace camrig
