#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <netinet/in.h>

#include "base/result.h"
#include "client/connection.h"

namespace camrig::bench {

// Spectators on loopback, each with a connection and a UDP socket. The sockets are plain ones that
// take datagrams from anyone, so that the server and the baseline send to the very same receivers.
class Audience {
 public:
  explicit Audience(std::uint16_t server_port);
  ~Audience();
  Audience(const Audience&) = delete;
  Audience& operator=(const Audience&) = delete;

  Result<> add_spectator();

  // With no cameras, it ends the subscriptions.
  Result<> subscribe(const std::vector<std::string>& cameras);

  // The next `count` spectators in turn send an `Attach`.
  void keep_alive(std::size_t count);

  // Empties every socket, answers challenges, and returns the number of poses that came.
  std::size_t receive();

  [[nodiscard]] std::vector<sockaddr_in> addresses() const;
  [[nodiscard]] const std::string& last_frame() const { return last_frame_; }

 private:
  struct Spectator {
    client::Connection connection;
    int socket = -1;
    sockaddr_in address{};
    std::uint64_t sequence = 0;
  };

  void attach(Spectator& spectator, const std::string& nonce) const;

  std::uint16_t server_port_;
  std::vector<Spectator> spectators_;
  std::size_t turn_ = 0;
  std::string last_frame_;
};

// The one call that the baseline makes for each pose.
void send_to(int socket, const sockaddr_in& address, const std::string& bytes);

}  // namespace camrig::bench
