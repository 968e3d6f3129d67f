#include "net/reloader.h"

#include <csignal>

#include <asio/post.hpp>
#include <spdlog/spdlog.h>

#include "net/thread_team.h"
#include "net/tls_acceptor.h"

namespace camrig {

void Reloader::start(ReadTokens read, TlsAcceptor* tls) {
  read_ = std::move(read);
  tls_ = tls;
  if (read_) {
    reader_.emplace(1);
  }
  if (read_ || tls_ != nullptr) {
    hangups_.add(SIGHUP);
    await_signal();
  }
}

void Reloader::stop() {
  stopped_ = true;
  hangups_.cancel();
}

void Reloader::await_signal() {
  hangups_.async_wait([this](const asio::error_code& /*shown_by_stopped*/, int /*signal*/) {
    if (stopped_) {
      return;
    }
    if (reader_) {
      asio::post(*reader_, [this] {
        asio::post(io_, [this, tokens = read_()]() mutable { adopt(std::move(tokens)); });
      });
    }
    if (tls_ != nullptr) {
      tls_->reload();
    }
    await_signal();
  });
}

void Reloader::adopt(Result<Tokens> tokens) {
  if (!tokens) {
    spdlog::error("the tokens stay as they were: {}", tokens.error().message);
    return;
  }
  const std::size_t count = tokens->size();
  Access access = team_.front().service().access();
  access.tokens = std::move(*tokens);
  team_.set_access(access,
                   [count] { spdlog::info("reloaded {} token{}", count, count == 1 ? "" : "s"); });
}

}  // namespace camrig
