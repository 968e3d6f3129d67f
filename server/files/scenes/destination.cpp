#include "files/scenes/destination.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <arpa/inet.h>

#include "base/text.h"

namespace camrig {
namespace {

bool is_host_name(std::string_view host) {
  constexpr std::size_t kLongestName = 253;
  return !host.empty() && host.size() <= kLongestName &&
         lower_case(host).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") ==
             std::string::npos;
}

// A resolver would take 10.0.1 for 10.0.0.1, and 10.0.0.010 for 10.0.0.8, so it must not see them.
Result<> check_destination_host(std::string_view key, const std::string& host) {
  const bool is_v6 = host.find(':') != std::string::npos;
  if (!is_v6 && host.find_first_not_of("0123456789.") != std::string::npos) {
    return is_host_name(host) ? Result<>()
                              : invalid_field(key, "has {}, which is no host's name", quote(host));
  }
  const std::string without_zone = host.substr(0, host.find('%'));
  std::array<unsigned char, sizeof(in6_addr)> address{};
  if (!is_printable(host) ||
      inet_pton(is_v6 ? AF_INET6 : AF_INET, without_zone.c_str(), address.data()) != 1) {
    return invalid_field(key, "has {}, which is no address; write {}", quote(host),
                         is_v6 ? "IPv6 as in [2001:db8::7]:40000"
                               : "four numbers up to 255 with no leading 0, as in 192.0.2.7:40000");
  }
  if (address == decltype(address){}) {
    return invalid_field(key, "must be the receiver's own address; {} is only for listening on",
                         printable(host));
  }
  return {};
}

}  // namespace

Result<Destination> parse_destination(std::string_view key, std::string_view typed) {
  constexpr std::string_view kScheme = "udp://";
  std::string_view host = typed.substr(lower_case(typed).starts_with(kScheme) ? kScheme.size() : 0);
  std::string_view rest;
  if (const std::size_t close = host.find(']'); host.starts_with('[') && close < host.size()) {
    rest = host.substr(close + 1);
    host = host.substr(1, close - 1);
  } else if (std::ranges::count(host, ':') == 1) {  // With more, it is a bare IPv6 address.
    rest = host.substr(host.find(':'));
    host.remove_suffix(rest.size());
  }
  if (host.empty() || typed.find(' ') != std::string_view::npos || rest.starts_with(":/") ||
      host.find('/') != std::string_view::npos || !(rest.empty() || rest.starts_with(':'))) {
    return invalid_field(key, "must be HOST:PORT or [IPV6]:PORT, for UDP, not {}", quote(typed));
  }
  Destination destination{.host = std::string(host)};
  CAMRIG_TRY(check_destination_host(key, destination.host));
  if (!rest.empty()) {
    const char* const end = rest.data() + rest.size();
    if (std::from_chars(rest.data() + 1, end, destination.port).ptr != end ||
        destination.port == 0) {
      return invalid_field(key, "must have a port from 1 to 65535, not {}", quote(rest.substr(1)));
    }
  }
  return destination;
}

}  // namespace camrig
