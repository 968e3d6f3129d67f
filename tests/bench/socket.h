#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <netinet/in.h>

#include "base/result.h"
#include "math/types.h"

namespace camrig::bench {

// The monotonic clock, which every process shares.
Seconds now();
void sleep_until(Seconds time);

struct Packet {
  std::string_view bytes;  // Valid until any socket is next read.
  Seconds arrival = 0;     // Stamped by the kernel, so it does not depend on when it is read.
  bool ended = false;
};

// A socket on loopback. `type` is SOCK_STREAM or SOCK_DGRAM.
class Socket {
 public:
  Socket() = default;
  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&& other) noexcept;
  ~Socket();

  static Result<Socket> connect_to(int type, std::uint16_t port);
  static Result<Socket> listen_anywhere(int type);
  [[nodiscard]] Result<Socket> accept() const;

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] sockaddr_in address() const;

  // A failure shows as an answer or a pose that never comes.
  void send(std::string_view bytes) const;
  void send_to(const sockaddr_in& address, std::string_view bytes) const;

  // Does not wait: with nothing to read, there are no bytes.
  [[nodiscard]] Packet receive() const;
  Result<> wait_for_bytes(Seconds deadline) const;

  // Sends an HTTP request, and reads no further than `ending`.
  Result<std::string> exchange(std::string_view request, std::string_view ending) const;

 private:
  explicit Socket(int descriptor);

  int descriptor_ = -1;
};

// How long any answer may take.
inline constexpr Seconds kPatience = 20;

}  // namespace camrig::bench
