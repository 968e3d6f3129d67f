#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>

#include "net/server.h"

namespace camrig {

// One port, open for both protocols.
struct OpenPort {
  asio::ip::tcp::acceptor tcp;
  asio::ip::udp::socket udp;
};

Result<OpenPort> open_port(asio::io_context& io, const ListenOptions& options);

// "127.0.0.1:7760", or "[::1]:7760".
std::string address_text(const asio::ip::tcp::endpoint& endpoint);

}  // namespace camrig
