#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

namespace camrig::client {

// Where a server listens, for TCP and UDP alike.
struct Address {
  std::string host = "127.0.0.1";
  std::uint16_t port = 7760;
  bool tls = false;  // For the connection. Datagrams are never encrypted.

  bool operator==(const Address&) const = default;
};

// Reads HOST:PORT, HOST, :PORT or [IPV6]:PORT, each with or without tls:// before it. A part that
// is left out keeps its default.
Result<Address> parse_address(std::string_view typed);

// In the form that `parse_address` reads.
std::string to_text(const Address& address);

}  // namespace camrig::client
