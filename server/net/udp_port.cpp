#include "net/udp_port.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>
#include <netinet/in.h>
#include <sys/socket.h>

#include "base/limits.h"

namespace camrig {
namespace {

using Address = std::array<std::uint8_t, 16>;

// In a mapped address, the IPv4 part is the last four bytes.
constexpr std::size_t kV4Offset = 12;

// Asio has no interface to ancillary data, which says which local address a datagram uses.
struct alignas(cmsghdr) Ancillary {
  std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> bytes{};
};

UdpPath path_from(const asio::ip::udp::endpoint& sender, msghdr& header) {
  const asio::ip::address address = sender.address();
  const asio::ip::address_v6 remote =
      address.is_v6() ? address.to_v6()
                      : asio::ip::make_address_v6(asio::ip::v4_mapped, address.to_v4());
  UdpPath path{.remote = remote.to_bytes(),
               .scope = static_cast<std::uint32_t>(remote.scope_id()),
               .port = sender.port()};
  const cmsghdr* note = CMSG_FIRSTHDR(&header);
  if (note != nullptr && note->cmsg_level == IPPROTO_IPV6) {
    std::memcpy(path.local.data(), CMSG_DATA(note) + offsetof(in6_pktinfo, ipi6_addr),
                sizeof(in6_addr));
  } else if (note != nullptr) {
    std::memcpy(&path.local[kV4Offset], CMSG_DATA(note) + offsetof(in_pktinfo, ipi_spec_dst),
                sizeof(in_addr));
  }
  return path;
}

template <typename Info>
void attach_note(msghdr& header, Ancillary& space, int level, int type, const Info& info) {
  header.msg_control = space.bytes.data();
  header.msg_controllen = CMSG_SPACE(sizeof info);
  cmsghdr* note = CMSG_FIRSTHDR(&header);
  note->cmsg_level = level;
  note->cmsg_type = type;
  note->cmsg_len = CMSG_LEN(sizeof info);
  std::memcpy(CMSG_DATA(note), &info, sizeof info);
}

void send_from(const Address& local, bool v6, msghdr& header, Ancillary& space) {
  if (v6) {
    in6_pktinfo info{};
    std::memcpy(&info.ipi6_addr, local.data(), sizeof info.ipi6_addr);
    attach_note(header, space, IPPROTO_IPV6, IPV6_PKTINFO, info);
  } else {
    in_pktinfo info{};
    std::memcpy(&info.ipi_spec_dst, &local[kV4Offset], sizeof info.ipi_spec_dst);
    attach_note(header, space, IPPROTO_IP, IP_PKTINFO, info);
  }
}

}  // namespace

UdpPort::UdpPort(asio::ip::udp::socket socket)
    : socket_(std::move(socket)),
      descriptor_(socket_.native_handle()),
      v6_(socket_.local_endpoint().address().is_v6()),
      wildcard_(socket_.local_endpoint().address().is_unspecified()) {
  // A tick's datagrams all leave at once. The kernel grants as much of this as it allows.
  constexpr int kBufferBytes = 8 * limits::kMiB;
  socket_.non_blocking(true);
  socket_.set_option(asio::socket_base::send_buffer_size(kBufferBytes));
  socket_.set_option(asio::socket_base::receive_buffer_size(kBufferBytes));
  if (wildcard_) {
    const int on = 1;
    setsockopt(descriptor_, v6_ ? IPPROTO_IPV6 : IPPROTO_IP, v6_ ? IPV6_RECVPKTINFO : IP_PKTINFO,
               &on, sizeof on);
  }
}

void UdpPort::stop() {
  is_stopped_ = true;
  socket_.cancel();
}

asio::awaitable<void> UdpPort::receive_until_stopped(const ServerClock& clock, Receiver receiver) {
  // Large enough for any datagram, so that an oversized one can be refused by name.
  std::vector<char> buffer(64 * limits::kKiB);
  while (!is_stopped_) {
    asio::error_code cancelled;
    co_await socket_.async_wait(asio::socket_base::wait_read,
                                asio::redirect_error(asio::use_awaitable, cancelled));
    // Then connections and the tick get a turn.
    const Seconds turn_ends = clock.now() + limits::kConnectionTurnSeconds;
    for (bool has_more = !is_stopped_; has_more;) {
      has_more = receive_one(receiver, buffer) && clock.now() < turn_ends;
    }
  }
}

bool UdpPort::receive_one(const Receiver& receiver, std::span<char> buffer) const {
  asio::ip::udp::endpoint sender;
  iovec payload{buffer.data(), buffer.size()};
  Ancillary space;
  msghdr header{.msg_name = sender.data(),
                .msg_namelen = static_cast<socklen_t>(sender.capacity()),
                .msg_iov = &payload,
                .msg_iovlen = 1,
                .msg_control = space.bytes.data(),
                .msg_controllen = space.bytes.size()};
  const ssize_t size = recvmsg(descriptor_, &header, 0);
  if (size < 0) {
    return false;
  }
  receiver(path_from(sender, header), {buffer.data(), static_cast<std::size_t>(size)});
  return true;
}

struct UdpPort::Envelope {
  asio::ip::udp::endpoint receiver;
  iovec payload{};
  Ancillary space;
};

msghdr UdpPort::header_for(const OutgoingDatagram& datagram, Envelope& envelope) const {
  const UdpPath& path = *datagram.path;
  const asio::ip::address_v6 remote(path.remote, path.scope);
  envelope.receiver = {
      v6_ ? asio::ip::address(remote) : asio::ip::make_address_v4(asio::ip::v4_mapped, remote),
      path.port};
  envelope.payload = {const_cast<char*>(datagram.bytes.data()), datagram.bytes.size()};
  msghdr header{.msg_name = envelope.receiver.data(),
                .msg_namelen = static_cast<socklen_t>(envelope.receiver.size()),
                .msg_iov = &envelope.payload,
                .msg_iovlen = 1};
  if (wildcard_) {
    send_from(path.local, v6_, header, envelope.space);
  }
  return header;
}

void UdpPort::send(const UdpPath& path, std::string_view datagram) {
  Envelope envelope;
  const msghdr header = header_for({&path, datagram}, envelope);
  sendmsg(descriptor_, &header, 0);
}

void UdpPort::send_all(std::span<const OutgoingDatagram> datagrams) {
  thread_local std::array<Envelope, kDatagramsAtOnce> envelopes;
  thread_local std::array<mmsghdr, kDatagramsAtOnce> headers;
  while (!datagrams.empty()) {
    const std::size_t count = std::min(datagrams.size(), kDatagramsAtOnce);
    for (std::size_t index = 0; index < count; ++index) {
      headers[index].msg_hdr = header_for(datagrams[index], envelopes[index]);
    }
    const int sent = sendmmsg(descriptor_, headers.data(), static_cast<unsigned>(count), 0);
    // It stops at one that cannot go, which is dropped.
    datagrams = datagrams.subspan(std::min<std::size_t>(std::max(sent, 0) + 1, count));
  }
}

}  // namespace camrig
