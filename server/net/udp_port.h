#pragma once

#include <asio/awaitable.hpp>
#include <asio/ip/udp.hpp>

#include "net/context.h"

namespace camrig {

// The server's UDP socket. Bound to every address, it answers from the one that was written to:
// a client's connected socket would drop anything else.
class UdpPort final : public DatagramSender {
 public:
  // The socket is open and bound.
  explicit UdpPort(asio::ip::udp::socket socket);

  asio::awaitable<void> receive_until_closed(NetContext& context);
  void close() { socket_.close(); }

  void send(const UdpPath& path, std::string_view datagram) override;

 private:
  // False if none was waiting.
  bool receive_one(NetContext& context, std::span<char> buffer);

  asio::ip::udp::socket socket_;
  bool v6_;
  bool wildcard_;
};

}  // namespace camrig
