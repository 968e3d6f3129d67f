#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include "net/http_message.h"
#include "tls/channel.h"

namespace camrig {

// TLS between an `Outbox` and a socket. It encrypts one record at a time, whose plain bytes stay in
// the outbox until all of it has been sent. So the outbox fills and empties as it does without TLS,
// and a waiting frame can still be replaced.
class TlsStream {
 public:
  explicit TlsStream(TlsChannel channel) : channel_(std::move(channel)) {}

  // As `TlsChannel::decrypt`, after taking in `arrived`.
  Result<bool> receive(std::string_view arrived, std::string& plain) {
    channel_.push(arrived);
    return channel_.decrypt(plain);
  }

  // The bytes to send next, given the outbox's. If those are the `last`, TLS's close follows them.
  std::string_view unsent(std::string_view plain, bool last) {
    if (channel_.output().empty() && !plain.empty()) {
      plain_in_flight_ = std::min(plain.size(), kTlsRecordBytes);
      channel_.encrypt(plain.substr(0, plain_in_flight_));
    } else if (last && plain.empty()) {
      channel_.close();
    }
    return channel_.output();
  }

  // Takes how many of those bytes were sent, and gives how many of the outbox's that completes.
  std::size_t consume(std::size_t sent) {
    channel_.consume(sent);
    return channel_.output().empty() ? std::exchange(plain_in_flight_, 0) : 0;
  }

  // The unsent bytes that are not also in the outbox.
  [[nodiscard]] std::size_t own_bytes() const {
    return channel_.output().size() - std::min(plain_in_flight_, channel_.output().size());
  }

  // It must not outlive this object.
  [[nodiscard]] CertifiedNames certified_names() const {
    return [this](std::string_view name) { return channel_.is_certified_for(name); };
  }

 private:
  TlsChannel channel_;
  std::size_t plain_in_flight_ = 0;
};

}  // namespace camrig
