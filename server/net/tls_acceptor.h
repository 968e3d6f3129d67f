#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include <asio/awaitable.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/thread_pool.hpp>

#include "net/server.h"
#include "tls/credentials.h"

namespace camrig {

// Turns connections into TLS channels. A handshake's arithmetic costs as much as dozens of frames,
// so it runs on a thread of its own, as does reading the certificate again. That thread never
// touches a socket, and so never waits for a client.
class TlsAcceptor {
 public:
  // Null if the options name no certificate.
  static Result<std::unique_ptr<TlsAcceptor>> open(const TlsOptions& options);

  TlsAcceptor(TlsOptions options, TlsIdentity identity);

  // `first` has been read from the socket already. If it is the socket that fails, `socket_error`
  // says how. Closing the socket abandons the handshake.
  asio::awaitable<Result<TlsChannel>> accept(asio::ip::tcp::socket& socket, std::string first,
                                             asio::error_code& socket_error);

  // Later handshakes use the files as they are now. If those are bad it logs why, and keeps the
  // old.
  void reload();

  // Handshakes that wait for the thread fail without their arithmetic being done.
  void stop() { stopped_ = true; }

  [[nodiscard]] bool allows_plain() const { return options_.allow_plain; }

 private:
  Result<bool> step(std::optional<TlsChannel>& channel, std::string_view arrived) const;

  TlsOptions options_;
  TlsIdentity identity_;  // Only the worker uses it.
  std::atomic<bool> stopped_ = false;
  asio::thread_pool worker_{1};
};

}  // namespace camrig
