#include "audience.h"

#include <array>
#include <cerrno>
#include <system_error>

#include <sys/socket.h>
#include <unistd.h>

#include "base/limits.h"
#include "camrig/v1/camrig.pb.h"
#include "wire/datagram.h"

namespace camrig::bench {
namespace {

sockaddr_in loopback(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

}  // namespace

void send_to(int socket, const sockaddr_in& address, const std::string& bytes) {
  sendto(socket, bytes.data(), bytes.size(), 0, reinterpret_cast<const sockaddr*>(&address),
         sizeof address);
}

Audience::Audience(std::uint16_t server_port) : server_port_(server_port) {}

Audience::~Audience() {
  for (const Spectator& spectator : spectators_) {
    close(spectator.socket);
  }
}

Result<> Audience::add_spectator() {
  auto connection = client::Connection::open({.server = {.port = server_port_}});
  CAMRIG_TRY(connection);
  spectators_.push_back({.connection = std::move(*connection),
                         .socket = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0),
                         .address = loopback(0)});
  Spectator& added = spectators_.back();
  auto* const address = reinterpret_cast<sockaddr*>(&added.address);
  socklen_t size = sizeof added.address;
  if (added.socket < 0 || bind(added.socket, address, size) != 0 ||
      getsockname(added.socket, address, &size) != 0) {
    return fail(ErrorCode::Unavailable, "cannot open a UDP socket: {}",
                std::generic_category().message(errno));
  }
  return {};
}

Result<> Audience::subscribe(const std::vector<std::string>& cameras) {
  v1::ClientMessage message;
  message.mutable_subscribe()->mutable_cameras()->Assign(cameras.begin(), cameras.end());
  message.mutable_subscribe()->set_udp(true);
  for (Spectator& spectator : spectators_) {
    CAMRIG_TRY(spectator.connection.request(message));
  }
  return {};
}

void Audience::keep_alive(std::size_t count) {
  for (std::size_t sent = 0; sent < count; ++sent) {
    attach(spectators_[turn_++ % spectators_.size()], {});
  }
}

std::size_t Audience::receive() {
  std::size_t poses = 0;
  std::array<char, limits::kDatagramBytes> buffer{};
  v1::ServerMessage message;
  for (Spectator& spectator : spectators_) {
    for (ssize_t size = 0; (size = recv(spectator.socket, buffer.data(), buffer.size(), 0)) > 0;) {
      if (!message.ParseFromArray(buffer.data(), static_cast<int>(size))) {
        continue;
      }
      if (message.has_challenge()) {
        attach(spectator, message.challenge().nonce());
      } else if (message.has_frame()) {
        poses += message.frame().poses_size();
        last_frame_.assign(buffer.data(), size);
      }
    }
  }
  return poses;
}

std::vector<sockaddr_in> Audience::addresses() const {
  std::vector<sockaddr_in> all;
  all.reserve(spectators_.size());
  for (const Spectator& spectator : spectators_) {
    all.push_back(spectator.address);
  }
  return all;
}

void Audience::attach(Spectator& spectator, const std::string& nonce) const {
  v1::ClientMessage message;
  message.mutable_attach()->set_nonce(nonce);
  const v1::Welcome& welcome = spectator.connection.welcome();
  send_to(spectator.socket, loopback(server_port_),
          seal_datagram(welcome.udp_key(), welcome.client(), ++spectator.sequence,
                        message.SerializeAsString()));
}

}  // namespace camrig::bench
