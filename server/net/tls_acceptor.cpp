#include "net/tls_acceptor.h"

#include <asio/post.hpp>
#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/write.hpp>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

namespace camrig {
namespace {

// What a client may send before its handshake is done. A browser's is about 2 KiB.
constexpr std::size_t kHandshakeBytes = 32 * limits::kKiB;
constexpr std::size_t kHandshakeReadBytes = 4 * limits::kKiB;

// On a core that both want, the ticks get three quarters.
constexpr int kHandshakeNiceness = 5;

Result<TlsIdentity> load_identity(const TlsOptions& options) {
  Result<TlsIdentity> identity = TlsIdentity::load(options.certificate, options.key);
  CAMRIG_TRY(identity);
  spdlog::info("using a TLS certificate {}", identity->description());
  if (!identity->is_valid_now()) {
    spdlog::warn("the TLS certificate is not valid now, so clients will refuse it");
  }
  return identity;
}

// Runs `work` on the pool, and then resumes the caller on its own thread.
asio::awaitable<void> run_on(asio::thread_pool& pool, const std::function<void()>& work) {
  const auto begin = [&pool, &work](auto resume) {
    const auto home = asio::get_associated_executor(resume);
    asio::post(pool, [&work, home, resume = std::move(resume)]() mutable {
      work();
      asio::post(home, std::move(resume));
    });
  };
  co_await asio::async_initiate<const asio::use_awaitable_t<>, void()>(begin, asio::use_awaitable);
}

}  // namespace

Result<std::unique_ptr<TlsAcceptor>> TlsAcceptor::open(const TlsOptions& options) {
  if (options.certificate.empty()) {
    return nullptr;
  }
  Result<TlsIdentity> identity = load_identity(options);
  CAMRIG_TRY(identity);
  return std::make_unique<TlsAcceptor>(options, std::move(*identity));
}

TlsAcceptor::TlsAcceptor(TlsOptions options, TlsIdentity identity)
    : options_(std::move(options)), identity_(std::move(identity)) {
  asio::post(worker_, [] {
    // On Linux each thread has a niceness of its own.
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + kHandshakeNiceness);
  });
}

asio::awaitable<Result<TlsChannel>> TlsAcceptor::accept(asio::ip::tcp::socket& socket,
                                                        std::string first,
                                                        asio::error_code& socket_error) {
  auto or_error = asio::redirect_error(asio::use_awaitable, socket_error);
  std::string arrived = std::move(first);
  std::optional<TlsChannel> channel;
  Result<bool> done = false;
  const std::function<void()> work = [&] { done = step(channel, arrived); };
  for (std::size_t total = arrived.size(); total <= kHandshakeBytes; total += arrived.size()) {
    co_await run_on(worker_, work);
    // After a failure, this is the alert that tells the client why.
    if (channel && !channel->output().empty()) {
      const std::size_t sent =
          co_await asio::async_write(socket, asio::buffer(channel->output()), or_error);
      channel->consume(sent);
    }
    if (!done) {
      co_return Failure(done.error());
    }
    if (!socket_error && channel && *done) {
      co_return std::move(*channel);
    }
    if (!socket_error) {
      arrived.resize(kHandshakeReadBytes);
      const std::size_t count = co_await socket.async_read_some(asio::buffer(arrived), or_error);
      arrived.resize(count);
    }
    if (socket_error) {
      co_return fail(ErrorCode::Unavailable, "the connection ended: {}", socket_error.message());
    }
  }
  co_return over_limit("tls_handshake_bytes", "the client sent over {} bytes", kHandshakeBytes);
}

Result<bool> TlsAcceptor::step(std::optional<TlsChannel>& channel, std::string_view arrived) const {
  if (stopped_) {
    return fail(ErrorCode::Unavailable, "the server is stopping");
  }
  if (!channel) {
    channel = identity_.accept();
  }
  channel->push(arrived);
  return channel->shake_hands();
}

void TlsAcceptor::reload() {
  asio::post(worker_, [this] {
    if (Result<TlsIdentity> identity = load_identity(options_)) {
      identity_ = std::move(*identity);
    } else {
      spdlog::error("keeping the old TLS certificate: {}", identity.error().message);
    }
  });
}

}  // namespace camrig
