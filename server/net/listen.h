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

// "127.0.0.1:7760", or "[::1]:7760". An IPv4 client of an IPv6 socket is written as IPv4.
std::string address_text(const asio::ip::tcp::endpoint& endpoint);

// Where a browser on this machine finds a server that listens at `endpoint`.
std::string viewer_address(const asio::ip::tcp::endpoint& endpoint, bool has_tls);

}  // namespace camrig
