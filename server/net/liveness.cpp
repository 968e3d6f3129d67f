#include "net/liveness.h"

#include <netinet/tcp.h>

#include "base/limits.h"

namespace camrig {
namespace {

constexpr int kUnansweredProbes = 3;

}  // namespace

void probe_when_idle(asio::ip::tcp::socket& socket) {
  // These fail only on a socket that is already dead.
  const auto set = [&socket](int level, int option, int value) {
    setsockopt(socket.native_handle(), level, option, &value, sizeof value);
  };
  constexpr int kIdleSeconds = limits::kVanishedSeconds / 2;
  set(IPPROTO_TCP, TCP_KEEPIDLE, kIdleSeconds);
  set(IPPROTO_TCP, TCP_KEEPINTVL, (limits::kVanishedSeconds - kIdleSeconds) / kUnansweredProbes);
  set(IPPROTO_TCP, TCP_KEEPCNT, kUnansweredProbes);
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
}

bool has_vanished(asio::ip::tcp::socket& socket) {
  tcp_info info{};
  socklen_t size = sizeof info;
  getsockopt(socket.native_handle(), IPPROTO_TCP, TCP_INFO, &info, &size);
  // Silence alone is not enough: a live host whose buffer is full is asked only every two minutes.
  // The times are in milliseconds ago.
  const bool resent_in_vain =
      info.tcpi_retransmits > 0 && info.tcpi_last_data_sent < info.tcpi_last_ack_recv;
  return info.tcpi_last_ack_recv / 1000 >= limits::kVanishedSeconds &&
         (resent_in_vain || info.tcpi_probes >= kUnansweredProbes);
}

}  // namespace camrig
