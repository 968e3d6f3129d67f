#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"

struct ssl_st;

namespace camrig {

// The most plain bytes in one TLS record.
inline constexpr std::size_t kTlsRecordBytes = 16384;

// Whether the first bytes on a connection begin a TLS handshake.
inline bool begins_tls(std::string_view bytes) {
  return bytes.starts_with('\x16');
}

// One end of a TLS connection. It has no socket: its owner gives it the bytes that arrive, and
// sends its `output`. Any thread may use it, one at a time. Asio's own stream will not do, since it
// cannot try a write without committing to it, and shakes hands on the thread that runs the socket.
class TlsChannel {
 public:
  // Takes ownership. `TlsIdentity` and `TlsTrust` make these.
  explicit TlsChannel(ssl_st* ssl);

  void push(std::string_view arrived);

  // Goes as far as what has arrived allows. True once the handshake is done. A failure has the code
  // `Unauthenticated` if it is that the peer's certificate was not accepted.
  Result<bool> shake_hands();

  // Appends all that can be decrypted so far, even if a failure follows it. False once the peer has
  // said that no more will come. Do not call it again after a failure.
  Result<bool> decrypt(std::string& plain);

  // After a failure or `close`, the bytes are dropped.
  void encrypt(std::string_view plain);

  // Tells the peer that no more will come. Later calls do nothing.
  void close();

  // The bytes to send next. Any call above but `push` may add to them, even one that fails.
  [[nodiscard]] std::string_view output() const { return std::string_view(output_).substr(sent_); }
  void consume(std::size_t count);

  // Whether this end's own certificate is for that DNS name.
  [[nodiscard]] bool is_certified_for(std::string_view name) const;

 private:
  void collect_output();
  Failure failure();

  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
  std::string output_;
  std::size_t sent_ = 0;
  bool output_ended_ = false;
};

// Why OpenSSL's last call on this thread failed. It also clears OpenSSL's record of that.
std::string take_tls_reason();

}  // namespace camrig
