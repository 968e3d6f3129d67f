#include "net/listen.h"

#include <algorithm>

namespace camrig {
namespace {

// Throws, with `protocol` left naming the one that failed.
OpenPort bind_both(asio::io_context& io, const asio::ip::tcp::endpoint& endpoint,
                   std::string_view& protocol) {
  protocol = "TCP";
  asio::ip::tcp::acceptor tcp(io, endpoint);
  protocol = "UDP";
  asio::ip::udp::socket udp(io, {endpoint.address(), tcp.local_endpoint().port()});
  return {std::move(tcp), std::move(udp)};
}

}  // namespace

std::string address_text(const asio::ip::tcp::endpoint& endpoint) {
  const std::string host = endpoint.address().to_string();
  return fmt::format("{}:{}", endpoint.address().is_v6() ? "[" + host + "]" : host,
                     endpoint.port());
}

Result<OpenPort> open_port(asio::io_context& io, const ListenOptions& options) {
  asio::error_code error;
  const auto found = asio::ip::tcp::resolver(io).resolve(
      options.host, std::to_string(options.port), asio::ip::resolver_base::numeric_service, error);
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
