#include "socket.h"

#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <system_error>
#include <thread>

#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace camrig::bench {
namespace {

using ClockSpan = std::chrono::duration<double>;

sockaddr_in loopback(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

Failure socket_failure(std::string_view action) {
  return fail(ErrorCode::Unavailable, "cannot {} on loopback: {}", action,
              std::generic_category().message(errno));
}

// The kernel stamps packets by the calendar's clock.
Seconds monotonic_time(const timespec& stamp) {
  static const auto offset = std::chrono::system_clock::now().time_since_epoch() -
                             std::chrono::steady_clock::now().time_since_epoch();
  return ClockSpan(std::chrono::seconds(stamp.tv_sec) + std::chrono::nanoseconds(stamp.tv_nsec) -
                   offset)
      .count();
}

}  // namespace

Seconds now() {
  return ClockSpan(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void sleep_until(Seconds time) {
  std::this_thread::sleep_for(ClockSpan(time - now()));
}

Socket::Socket(int descriptor) : descriptor_(descriptor) {}

Socket& Socket::operator=(Socket&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

Socket::~Socket() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

Result<Socket> Socket::connect_to(int type, std::uint16_t port) {
  Socket made(socket(AF_INET, type | SOCK_CLOEXEC, 0));
  const sockaddr_in address = loopback(port);
  const int on = 1;
  if (made.descriptor_ < 0 ||
      setsockopt(made.descriptor_, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on) != 0 ||
      connect(made.descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    return socket_failure("connect");
  }
  if (type == SOCK_STREAM) {
    setsockopt(made.descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  }
  return made;
}

Result<Socket> Socket::listen_anywhere(int type) {
  Socket made(socket(AF_INET, type | SOCK_CLOEXEC, 0));
  const sockaddr_in address = loopback(0);
  if (made.descriptor_ < 0 ||
      bind(made.descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      (type == SOCK_STREAM && listen(made.descriptor_, SOMAXCONN) != 0)) {
    return socket_failure("listen");
  }
  return made;
}

Result<Socket> Socket::accept() const {
  Socket made(accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC));
  const int on = 1;
  if (made.descriptor_ < 0 ||
      setsockopt(made.descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0) {
    return socket_failure("accept");
  }
  return made;
}

sockaddr_in Socket::address() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  getsockname(descriptor_, reinterpret_cast<sockaddr*>(&address), &size);
  return address;
}

void Socket::send(std::string_view bytes) const {
  ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void Socket::send_to(const sockaddr_in& address, std::string_view bytes) const {
  sendto(descriptor_, bytes.data(), bytes.size(), 0, reinterpret_cast<const sockaddr*>(&address),
         sizeof address);
}

Packet Socket::receive() const {
  static std::array<char, 65536> buffer;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec))> note{};
  iovec payload{buffer.data(), buffer.size()};
  msghdr header{.msg_iov = &payload,
                .msg_iovlen = 1,
                .msg_control = note.data(),
                .msg_controllen = note.size()};
  const ssize_t size = recvmsg(descriptor_, &header, MSG_DONTWAIT);
  if (size <= 0) {
    return {.ended = size == 0 || errno != EAGAIN};
  }
  timespec stamp{};
  std::memcpy(&stamp, &note[CMSG_LEN(0)], sizeof stamp);
  return {.bytes = {buffer.data(), static_cast<std::size_t>(size)},
          .arrival = monotonic_time(stamp)};
}

Result<> Socket::wait_for_bytes(Seconds deadline) const {
  pollfd wanted{.fd = descriptor_, .events = POLLIN};
  const Seconds left = deadline - now();
  if (left <= 0 || poll(&wanted, 1, static_cast<int>(1000 * left)) != 1) {
    return fail(ErrorCode::Unavailable, "the server did not answer in {} s", kPatience);
  }
  return {};
}

Result<std::string> Socket::exchange(std::string_view request, std::string_view ending) const {
  send(request);
  const Seconds deadline = now() + kPatience;
  std::string answer;
  for (char next = 0; !answer.ends_with(ending); answer += next) {
    CAMRIG_TRY(wait_for_bytes(deadline));
    if (recv(descriptor_, &next, 1, 0) != 1) {
      return fail(ErrorCode::Unavailable, "an HTTP answer ended early: {}", answer);
    }
  }
  return answer;
}

}  // namespace camrig::bench
