// The part of `Connection` that only a TLS client reaches.
#include <spdlog/spdlog.h>

#include "net/connection.h"
#include "net/listen.h"
#include "net/tls_acceptor.h"

namespace camrig {

asio::awaitable<void> Connection::start_tls(std::string first, asio::error_code& error) {
  asio::error_code already_gone;
  const asio::ip::tcp::endpoint client = socket_.remote_endpoint(already_gone);
  in_handshake_ = true;
  Result<TlsChannel> channel =
      co_await context_.premises.tls->accept(socket_, std::move(first), error);
  if (!channel) {
    spdlog::info("a TLS handshake failed with {}: {}", address_text(client),
                 channel.error().message);
    refuse(channel.error());
  } else if (!closing_) {
    in_handshake_ = false;
    tls_ = std::make_unique<TlsStream>(std::move(*channel));
    receive_encrypted({}, error);  // A message may have come with the handshake's last bytes.
  }
}

void Connection::receive_encrypted(std::string_view bytes, asio::error_code& error) {
  std::string plain;
  const Result<bool> goes_on = tls_->receive(bytes, plain);
  if (!plain.empty()) {
    receive(plain);
  }
  if (!goes_on) {
    refuse(goes_on.error());  // It is heard only if TLS is still sound.
    error = asio::error::connection_aborted;
  } else if (!*goes_on) {
    error = asio::error::eof;
  }
  flush();  // TLS may have an answer of its own.
}

}  // namespace camrig
