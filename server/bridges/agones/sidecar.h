#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

namespace camrig {

// The REST side of the SDK server that Agones runs in a game server's pod. A call blocks, for half
// a second at most.
class AgonesSidecar {
 public:
  explicit AgonesSidecar(std::uint16_t port) : port_(port) {}

  // Such as "/ready".
  [[nodiscard]] Result<> post(std::string_view path) const;
  // The GameServer's, such as "Allocated". Empty if the sidecar answers with something else.
  [[nodiscard]] Result<std::string> state() const;

 private:
  std::uint16_t port_;  // On loopback.
};

}  // namespace camrig
