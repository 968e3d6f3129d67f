#include "client/sockets.h"

#include <array>
#include <string>
#include <utility>

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>

#include "base/limits.h"
#include "base/text.h"
#include "tls/credentials.h"

namespace camrig::client {
namespace {

// Room for the parts of one large frame, which come in a burst. The system may grant less.
constexpr int kUdpBufferBytes = 4 * limits::kMiB;

Failure cannot_connect(std::string_view server, const asio::error_code& error) {
  const std::string_view advice = error == asio::error::connection_refused
                                      ? "start `camrig serve` there, or check the port"
                                      : "check the address, and any firewall on the way";
  return fail(ErrorCode::Unavailable, "cannot connect to {}: {}; {}", server, error.message(),
              advice);
}

Failure stream_lost(std::string_view server, const asio::error_code& error) {
  return fail(ErrorCode::Unavailable, "lost the server at {}: {}", server,
              error == asio::error::eof ? "it closed the connection" : error.message());
}

Failure handshake_failed(std::string_view server, const Error& error) {
  if (error.code == ErrorCode::Unauthenticated) {
    return fail(error.code,
                "the certificate of {} is not accepted: {}; it must be in date, for that "
                "host, and from an authority of the system's or of the CA file, which "
                "CAMRIG_TLS_CA can name",
                server, error.message);
  }
  return fail(error.code, "the TLS handshake with {} failed: {}", server, error.message);
}

// A record of TLS begins with its type, from 20 to 23.
bool is_tls_record(std::string_view bytes) {
  return bytes.front() >= 20 && bytes.front() <= 23;
}

}  // namespace

struct Sockets::State {
  // The handler of every operation.
  auto finish() {
    return [this](const asio::error_code& error) {
      outcome = error;
      io.stop();
    };
  }

  // Runs until an operation ends or the deadline comes, then cancels those that are left. Asio's
  // `run_one_until` will not do: it also returns for events that end no operation.
  void run_one(Instant deadline) {
    io.restart();
    {
      const std::stop_callback interrupt(stop, [this] { io.stop(); });
      io.run_until(deadline);
    }
    if (stream.is_open()) {
      stream.cancel();
    }
    if (datagrams.is_open()) {
      datagrams.cancel();
    }
    do {
      io.restart();
    } while (io.poll() > 0);
  }

  [[nodiscard]] std::string_view unsent() const { return tls ? tls->output() : plain_unsent; }

  void consume(std::size_t count) {
    if (tls) {
      tls->consume(count);
    } else {
      plain_unsent.erase(0, count);
    }
  }

  std::stop_token stop;
  asio::io_context io{1};
  asio::ip::tcp::socket stream{io};
  asio::ip::udp::socket datagrams{io};
  asio::ip::tcp::endpoint peer;
  std::string server;  // For messages.
  std::string plain_unsent;
  std::unique_ptr<TlsChannel> tls;
  std::string decrypted;
  Result<bool> tls_goes_on = true;  // What ends TLS is told after the bytes that came before it.
  asio::error_code outcome;         // Of the last operation to end.
  std::array<char, 16 * limits::kKiB> buffer{};
};

Sockets::Sockets(std::stop_token stop) : state_(std::make_unique<State>()) {
  state_->stop = std::move(stop);
}

Sockets::~Sockets() {
  if (state_->tls) {
    state_->tls->close();
    std::ignore = write({});
  }
}

Result<> Sockets::connect(const Address& server, const std::string& tls_ca, Instant deadline) {
  State& state = *state_;
  state.server = to_text(server);
  if (!server.tls) {
    if (!tls_ca.empty()) {
      return invalid("a CA file is given, but {0} is not a TLS address; use tls://{0}",
                     state.server);
    }
    return connect_stream(server, deadline);
  }
  const Result<TlsTrust> trust = TlsTrust::load(tls_ca);
  CAMRIG_TRY(trust);
  Result<TlsChannel> channel = trust->connect(server.host);
  CAMRIG_TRY(channel);
  CAMRIG_TRY(connect_stream(server, deadline));
  state.tls = std::make_unique<TlsChannel>(std::move(*channel));
  return shake_hands(deadline);
}

Result<> Sockets::shake_hands(Instant deadline) {
  State& state = *state_;
  bool heard = false;
  while (true) {
    const Result<bool> done = state.tls->shake_hands();
    Result<> written = write({});  // After a failure, the alert that tells the server why.
    if (!done) {
      return handshake_failed(state.server, done.error());
    }
    if (!written || *done) {
      return written;
    }
    if (Instant::clock::now() >= deadline || stopped()) {
      return fail(ErrorCode::Unavailable, "{} did not finish the TLS handshake in time",
                  state.server);
    }
    const auto read = read_wire();
    CAMRIG_TRY(read);
    const std::optional<std::string_view> arrived = *read;
    if (!arrived) {
      wait(deadline);
    } else if (std::exchange(heard, true) || is_tls_record(*arrived)) {
      state.tls->push(*arrived);
    } else {
      return fail(
          ErrorCode::FailedPrecondition,
          "{} does not speak TLS; start it with --tls-cert and --tls-key, or connect without TLS",
          state.server);
    }
  }
}

Result<> Sockets::connect_stream(const Address& server, Instant deadline) {
  State& state = *state_;
  asio::error_code error;
  const auto entries =
      asio::ip::tcp::resolver(state.io).resolve(server.host, std::to_string(server.port), error);
  if (error) {
    return fail(ErrorCode::Unavailable, "cannot find the host {}: {}", quote(server.host),
                error.message());
  }
  for (const auto& entry : entries) {
    state.peer = entry.endpoint();
    state.stream = asio::ip::tcp::socket(state.io);
    state.stream.async_connect(state.peer, state.finish());
    state.run_one(deadline);
    error = state.outcome;
    if (!error) {
      state.stream.non_blocking(true);
      state.stream.set_option(asio::ip::tcp::no_delay(true));
      return {};
    }
  }
  return cannot_connect(state.server,
                        error == asio::error::operation_aborted ? asio::error::timed_out : error);
}

Result<> Sockets::open_udp() {
  State& state = *state_;
  asio::error_code error;
  state.datagrams.connect({state.peer.address(), state.peer.port()}, error);
  if (error) {
    return fail(ErrorCode::Unavailable, "cannot open a UDP socket to {}: {}", state.server,
                error.message());
  }
  state.datagrams.non_blocking(true);
  state.datagrams.set_option(asio::socket_base::receive_buffer_size(kUdpBufferBytes));
  return {};
}

Result<> Sockets::write(std::string_view bytes) {
  State& state = *state_;
  if (state.tls) {
    state.tls->encrypt(bytes);
  } else {
    state.plain_unsent += bytes;
  }
  asio::error_code error;
  while (!state.unsent().empty() && !error) {
    state.consume(state.stream.write_some(asio::buffer(state.unsent()), error));
  }
  if (error && error != asio::error::would_block) {
    return stream_lost(state.server, error);
  }
  return {};
}

std::size_t Sockets::unsent_bytes() const {
  return state_->unsent().size();
}

void Sockets::write_datagram(std::string_view bytes) {
  asio::error_code lost;
  state_->datagrams.send(asio::buffer(bytes), 0, lost);
}

Result<std::optional<std::string_view>> Sockets::read() {
  State& state = *state_;
  if (!state.tls) {
    return read_wire();
  }
  state.decrypted.clear();
  if (state.tls_goes_on.value_or(false)) {
    const auto read = read_wire();
    const std::optional<std::string_view> arrived = read.value_or(std::nullopt);
    if (!arrived) {
      return read;
    }
    state.tls->push(*arrived);
    state.tls_goes_on = state.tls->decrypt(state.decrypted);
  }
  if (state.tls_goes_on.value_or(false) || !state.decrypted.empty()) {
    return state.decrypted;
  }
  return state.tls_goes_on ? stream_lost(state.server, asio::error::eof)
                           : fail(ErrorCode::Unavailable, "lost the server at {}: TLS failed: {}",
                                  state.server, state.tls_goes_on.error().message);
}

Result<std::optional<std::string_view>> Sockets::read_wire() {
  State& state = *state_;
  asio::error_code error;
  const std::size_t size = state.stream.read_some(asio::buffer(state.buffer), error);
  if (error == asio::error::would_block) {
    return std::nullopt;
  }
  if (error) {
    return stream_lost(state.server, error);
  }
  return std::string_view(state.buffer.data(), size);
}

std::optional<std::string_view> Sockets::read_datagram() {
  State& state = *state_;
  asio::error_code error;
  const std::size_t size = state.datagrams.receive(asio::buffer(state.buffer), 0, error);
  if (error) {
    return std::nullopt;
  }
  return std::string_view(state.buffer.data(), size);
}

void Sockets::wait(Instant deadline) {
  State& state = *state_;
  state.stream.async_wait(asio::socket_base::wait_read, state.finish());
  if (!state.unsent().empty()) {
    state.stream.async_wait(asio::socket_base::wait_write, state.finish());
  }
  if (state.datagrams.is_open()) {
    state.datagrams.async_wait(asio::socket_base::wait_read, state.finish());
  }
  state.run_one(deadline);
}

bool Sockets::stopped() const {
  return state_->stop.stop_requested();
}

}  // namespace camrig::client
