#include "net/listen.h"

#include <algorithm>

#include <asio/ip/v6_only.hpp>

#include "base/text.h"

namespace camrig {
namespace {

template <typename Socket>
void bind_to(Socket& socket, const typename Socket::endpoint_type& endpoint) {
  // So that `::` takes IPv4 too, whatever the system's default.
  if (endpoint.address().is_v6()) {
    socket.set_option(asio::ip::v6_only(false));
  }
  socket.bind(endpoint);
}

// Throws, with `protocol` left naming the one that failed.
OpenPort bind_both(asio::io_context& io, const asio::ip::tcp::endpoint& endpoint,
                   std::string_view& protocol) {
  protocol = "TCP";
  asio::ip::tcp::acceptor tcp(io);
  tcp.open(endpoint.protocol());
  tcp.set_option(asio::socket_base::reuse_address(true));
  bind_to(tcp, endpoint);
  tcp.listen();
  protocol = "UDP";
  const asio::ip::udp::endpoint same(endpoint.address(), tcp.local_endpoint().port());
  asio::ip::udp::socket udp(io, same.protocol());
  bind_to(udp, same);
  return {std::move(tcp), std::move(udp)};
}

}  // namespace

std::string address_text(const asio::ip::tcp::endpoint& endpoint) {
  asio::ip::address address = endpoint.address();
  if (address.is_v6() && address.to_v6().is_v4_mapped()) {
    address = make_address_v4(asio::ip::v4_mapped, address.to_v6());
  }
  const std::string host = address.to_string();
  return fmt::format("{}:{}", address.is_v6() ? "[" + host + "]" : host, endpoint.port());
}

std::string viewer_address(const asio::ip::tcp::endpoint& endpoint, bool has_tls) {
  // A public certificate is not for localhost, which needs none.
  return endpoint.address().is_unspecified()
             ? fmt::format("http://localhost:{}", endpoint.port())
             : fmt::format("{}://{}", has_tls ? "https" : "http", address_text(endpoint));
}

Result<OpenPort> open_port(asio::io_context& io, const ListenOptions& options) {
  const bool bracketed = options.host.starts_with('[') && options.host.ends_with(']');
  const std::string host =
      bracketed ? options.host.substr(1, options.host.size() - 2) : options.host;
  asio::error_code error;
  const auto found = asio::ip::tcp::resolver(io).resolve(
      host, std::to_string(options.port), asio::ip::resolver_base::numeric_service, error);
  if (error || found.empty()) {
    return invalid("cannot listen on host {}: {}", quote(options.host), error.message());
  }
  // For a name with both kinds of address, such as localhost, clients try IPv4 by default.
  // NOLINTNEXTLINE(modernize-use-ranges): the resolver's results are not a standard range.
  const auto v4 = std::find_if(found.begin(), found.end(), [](const auto& entry) {
    return entry.endpoint().address().is_v4();
  });
  const asio::ip::tcp::endpoint endpoint = (v4 != found.end() ? v4 : found.begin())->endpoint();

  // A port that is free for TCP may be taken for UDP, so "any port" can need another try.
  constexpr int kTries = 16;
  std::string_view protocol;
  for (int tries = options.port == 0 ? kTries : 1; tries > 0; --tries) {
    try {
      return bind_both(io, endpoint, protocol);
    } catch (const asio::system_error& failure) {
      error = failure.code();
    }
  }
  if (error == asio::error::address_in_use) {
    return fail(ErrorCode::Unavailable,
                "cannot listen on {}: the {} port is already in use; stop the program that has it, "
                "or choose another with --port",
                address_text(endpoint), protocol);
  }
  return fail(ErrorCode::Unavailable, "cannot listen on {}: {}", address_text(endpoint),
              error.message());
}

}  // namespace camrig
