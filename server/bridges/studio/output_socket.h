#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include <sys/socket.h>

#include "base/result.h"
#include "files/scenes/destination.h"

namespace camrig {

// A UDP socket for one destination, so that one that is down fills no other's buffer. It is never
// connected, and so outlasts a route or a local address that comes and goes.
class OutputSocket {
 public:
  struct Outcome {
    bool is_sent = false;
    std::error_code error;  // Why not, or else what the network has said of an earlier datagram.
  };

  // It may wait for a name to be looked up.
  static Result<std::unique_ptr<OutputSocket>> open(const Destination& to);

  OutputSocket() = default;
  OutputSocket(const OutputSocket&) = delete;
  OutputSocket& operator=(const OutputSocket&) = delete;
  ~OutputSocket();

  // It never waits.
  [[nodiscard]] Outcome send(std::string_view datagram) const;

  // In figures, with the interface if one was chosen.
  [[nodiscard]] const std::string& address() const { return text_; }

 private:
  Result<> resolve(const Destination& to);
  [[nodiscard]] bool is_multicast() const;
  Result<> set_up_multicast(const Destination& to);
  [[nodiscard]] std::error_code try_send(std::string_view datagram) const;

  int descriptor_ = -1;
  sockaddr_storage address_{};
  socklen_t address_size_ = 0;
  std::string text_;
};

}  // namespace camrig
