#pragma once

#include <functional>
#include <span>

#include <asio/awaitable.hpp>
#include <asio/ip/udp.hpp>

#include "net/server_clock.h"
#include "service/link.h"

namespace camrig {

// The server's UDP socket. Bound to every address, it answers from the one that was written to:
// a client's connected socket would drop anything else.
class UdpPort final : public DatagramSender {
 public:
  // The socket is open and bound.
  explicit UdpPort(asio::ip::udp::socket socket);

  using Receiver = std::function<void(const UdpPath& path, std::string_view datagram)>;

  asio::awaitable<void> receive_until_stopped(const ServerClock& clock, Receiver receiver);
  // It stays open, since other threads may still be sending.
  void stop();

  // From any thread.
  void send(const UdpPath& path, std::string_view datagram) override;
  void send_all(std::span<const OutgoingDatagram> datagrams) override;

 private:
  struct Envelope;

  // It points into `envelope`.
  msghdr header_for(const OutgoingDatagram& datagram, Envelope& envelope) const;
  // False if none was waiting.
  [[nodiscard]] bool receive_one(const Receiver& receiver, std::span<char> buffer) const;

  asio::ip::udp::socket socket_;
  bool is_stopped_ = false;
  const int descriptor_;
  bool v6_;
  bool wildcard_;
};

}  // namespace camrig
