#include "client/address.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace camrig::client {
namespace {

constexpr std::string_view kTlsScheme = "tls://";

Result<std::uint16_t> parse_port(std::string_view text) {
  std::uint16_t port = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), port);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size() || port == 0) {
    return invalid("the port must be a number from 1 to 65535, not {}", quote(text));
  }
  return port;
}

Failure not_an_address(std::string_view text) {
  return invalid(
      "{} is not an address; write HOST:PORT, HOST, :PORT or [IPV6]:PORT, after tls:// for TLS",
      quote(text));
}

}  // namespace

Result<Address> parse_address(std::string_view typed) {
  const bool tls = lower_case(typed).starts_with(kTlsScheme);
  const std::string_view text = typed.substr(tls ? kTlsScheme.size() : 0);
  if (text.empty() || text.find_first_of("/ ") != std::string_view::npos) {
    return not_an_address(typed);
  }
  std::string_view host = text;
  std::string_view rest;
  if (text.starts_with('[')) {
    const std::size_t close = text.find(']');
    if (close == std::string_view::npos || close == 1) {
      return not_an_address(typed);
    }
    host = text.substr(1, close - 1);
    rest = text.substr(close + 1);
  } else if (std::ranges::count(text, ':') == 1) {  // With more, it is a bare IPv6 address.
    host = text.substr(0, text.find(':'));
    rest = text.substr(host.size());
  }
  // A resolver would take a lone "7760" for the IPv4 address 0.0.30.80.
  const bool only_digits =
      !host.empty() && host.find_first_not_of("0123456789") == std::string_view::npos;
  if (only_digits || (!rest.empty() && !rest.starts_with(':'))) {
    return not_an_address(typed);
  }

  Address address{.tls = tls};
  if (!host.empty()) {
    address.host = host;
  }
  if (!rest.empty()) {
    const auto port = parse_port(rest.substr(1));
    CAMRIG_TRY(port);
    address.port = *port;
  }
  return address;
}

std::string to_text(const Address& address) {
  const std::string host = printable(address.host);
  return fmt::format("{}{}:{}", address.tls ? kTlsScheme : "",
                     host.find(':') == std::string::npos ? host : "[" + host + "]", address.port);
}

}  // namespace camrig::client
