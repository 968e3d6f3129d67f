#include "bridges/studio/output_socket.h"

#include <array>
#include <cerrno>
#include <cstring>

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <unistd.h>

#include "base/text.h"
#include "files/text_file.h"

namespace camrig {
namespace {

// Empty unless it is an IP address.
std::string numeric_host(const sockaddr* address) {
  std::array<char, NI_MAXHOST> host{};
  if (address != nullptr) {
    const socklen_t size =
        address->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
    getnameinfo(address, size, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
  }
  return host.data();
}

// The name of the interface that has this name or address.
Result<std::string> find_interface(const std::string& wanted) {
  if (if_nametoindex(wanted.c_str()) != 0) {
    return wanted;
  }
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) {
    return fail(ErrorCode::Unavailable, "cannot list the interfaces: {}", system_reason());
  }
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner(first, freeifaddrs);
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    if (numeric_host(each->ifa_addr) == lower_case(wanted)) {
      return each->ifa_name;
    }
  }
  return invalid("this machine has no interface with the name or address {}", quote(wanted));
}

template <typename Option>
Result<> set_socket_option(int descriptor, int level, int name, const Option& value) {
  if (setsockopt(descriptor, level, name, &value, sizeof value) != 0) {
    return fail(ErrorCode::Unavailable, "cannot set up its socket: {}", system_reason());
  }
  return {};
}

}  // namespace

Result<std::unique_ptr<OutputSocket>> OutputSocket::open(const Destination& to) {
  auto opened = std::make_unique<OutputSocket>();
  CAMRIG_TRY(opened->resolve(to));
  const int family = opened->address_.ss_family;
  const int descriptor = socket(family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor < 0) {
    return fail(ErrorCode::Unavailable, "cannot open a socket for {}: {}", opened->text_,
                system_reason());
  }
  opened->descriptor_ = descriptor;
  CAMRIG_TRY(set_socket_option(descriptor, SOL_SOCKET, SO_BROADCAST, 1));
  // Without this, a socket that is not connected never hears that its datagrams are refused.
  CAMRIG_TRY(family == AF_INET ? set_socket_option(descriptor, IPPROTO_IP, IP_RECVERR, 1)
                               : set_socket_option(descriptor, IPPROTO_IPV6, IPV6_RECVERR, 1));
  if (opened->is_multicast()) {
    CAMRIG_TRY(opened->set_up_multicast(to));
  } else if (to.ttl || !to.interface.empty()) {
    return invalid("{} is only for multicast, and {} is not a multicast address",
                   to.ttl ? "ttl" : "interface", opened->text_);
  }
  return opened;
}

OutputSocket::~OutputSocket() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

Result<> OutputSocket::resolve(const Destination& to) {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
  addrinfo* first = nullptr;
  const int status = getaddrinfo(to.host.c_str(), std::to_string(to.port).c_str(), &hints, &first);
  if (status != 0) {
    return fail(ErrorCode::Unavailable, "cannot find the address of {}: {}", quote(to.host),
                gai_strerror(status));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);
  // Studio equipment mostly listens on IPv4 alone, and UDP has no handshake to find that out by.
  const addrinfo* chosen = first;
  while (chosen != nullptr && chosen->ai_family != AF_INET) {
    chosen = chosen->ai_next;
  }
  chosen = chosen != nullptr ? chosen : first;
  address_size_ = chosen->ai_addrlen;
  std::memcpy(&address_, chosen->ai_addr, address_size_);
  const std::string host = numeric_host(chosen->ai_addr);
  text_ = fmt::format("{}:{}", chosen->ai_family == AF_INET ? host : "[" + host + "]", to.port);
  return {};
}

bool OutputSocket::is_multicast() const {
  if (address_.ss_family == AF_INET) {
    return IN_MULTICAST(ntohl(reinterpret_cast<const sockaddr_in&>(address_).sin_addr.s_addr));
  }
  return IN6_IS_ADDR_MULTICAST(&reinterpret_cast<const sockaddr_in6&>(address_).sin6_addr);
}

Result<> OutputSocket::set_up_multicast(const Destination& to) {
  int index = 0;  // That of no interface, which leaves the choice to the routes.
  if (!to.interface.empty()) {
    const Result<std::string> name = find_interface(to.interface);
    CAMRIG_TRY(name);
    index = static_cast<int>(if_nametoindex(name->c_str()));
    text_ += " by " + *name;
  }
  const int hops = static_cast<int>(to.ttl.value_or(1));
  if (address_.ss_family == AF_INET) {
    CAMRIG_TRY(set_socket_option(descriptor_, IPPROTO_IP, IP_MULTICAST_TTL, hops));
    return set_socket_option(descriptor_, IPPROTO_IP, IP_MULTICAST_IF,
                             ip_mreqn{.imr_ifindex = index});
  }
  CAMRIG_TRY(set_socket_option(descriptor_, IPPROTO_IPV6, IPV6_MULTICAST_HOPS, hops));
  return set_socket_option(descriptor_, IPPROTO_IPV6, IPV6_MULTICAST_IF, index);
}

std::error_code OutputSocket::try_send(std::string_view datagram) const {
  const auto sent = sendto(descriptor_, datagram.data(), datagram.size(), 0,
                           reinterpret_cast<const sockaddr*>(&address_), address_size_);
  return {sent < 0 ? errno : 0, std::generic_category()};
}

OutputSocket::Outcome OutputSocket::send(std::string_view datagram) const {
  const std::error_code error = try_send(datagram);
  if (!error) {
    return {.is_sent = true};
  }
  // The error may be an earlier datagram's, which must not cost a receiver that is back this one.
  constexpr int kMostReports = 16;
  msghdr report{};
  for (int count = 0; count < kMostReports; ++count) {
    if (recvmsg(descriptor_, &report, MSG_ERRQUEUE) < 0) {
      break;
    }
  }
  return {.is_sent = !try_send(datagram), .error = error};
}

}  // namespace camrig
