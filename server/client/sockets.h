#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/result.h"
#include "client/address.h"

namespace camrig::client {

using Instant = std::chrono::steady_clock::time_point;

// A TCP stream to a server, with or without TLS, and, on request, a UDP socket to the same address.
// It knows nothing of messages. Only `connect` and `wait` block, and `stop` ends both.
class Sockets {
 public:
  explicit Sockets(std::stop_token stop);
  ~Sockets();
  Sockets(const Sockets&) = delete;
  Sockets& operator=(const Sockets&) = delete;

  // Looking up a host name is the system's work, and does not heed the deadline.
  Result<> connect(const Address& server, const std::string& tls_ca, Instant deadline);
  Result<> open_udp();

  // Queues `bytes`, and sends as much of the queue as the system takes.
  Result<> write(std::string_view bytes);
  [[nodiscard]] std::size_t unsent_bytes() const;

  // A datagram that cannot be sent is lost, as it might be on the way.
  void write_datagram(std::string_view bytes);

  // What has arrived, if anything; empty for a part of a TLS record. It is valid until the next
  // read of either kind.
  Result<std::optional<std::string_view>> read();
  std::optional<std::string_view> read_datagram();

  // Returns when there may be something to read or room to write, or at the deadline.
  void wait(Instant deadline);
  [[nodiscard]] bool stopped() const;

 private:
  Result<> connect_stream(const Address& server, Instant deadline);
  Result<> shake_hands(Instant deadline);
  Result<std::optional<std::string_view>> read_wire();

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace camrig::client
