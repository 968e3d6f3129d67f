#include "client/link.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "client/errors.h"
#include "client/split.h"
#include "wire/datagram.h"

namespace camrig::client {
namespace {

constexpr std::chrono::milliseconds kKeepAliveInterval{1000};
constexpr std::chrono::milliseconds kAttachInterval{200};

// So that a flood cannot hold up the caller's loop.
constexpr int kReadsAtOnce = 1024;

}  // namespace

Link::Link(std::stop_token stop)
    : sockets_(std::move(stop)), splitter_(Encoding::Binary, limits::kClientReplyBytes) {}

Link::~Link() = default;

Result<> Link::connect(const Address& server, const std::string& tls_ca, Instant deadline) {
  server_ = to_text(server);
  CAMRIG_TRY(sockets_.connect(server, tls_ca, deadline));
  next_keep_alive_ = Instant::max();  // Nothing else may be sent until the hello is answered.
  return {};
}

Result<> Link::open_udp(const v1::Welcome& welcome) {
  CAMRIG_TRY(sockets_.open_udp());
  udp_key_ = welcome.udp_key();
  client_id_ = welcome.client();
  next_keep_alive_ = Instant::clock::now();
  return {};
}

Result<> Link::send_on_stream(const v1::ClientMessage& message) {
  CAMRIG_TRY(status());
  const auto parts = serialize_within(message, limits::kMessageBytes);
  CAMRIG_TRY(parts);
  std::string bytes;
  for (const std::string& part : *parts) {
    append_framed(Encoding::Binary, part, bytes);
  }
  if (const auto written = sockets_.write(bytes); !written) {
    keep_first_failure(receive_stream());  // The server's last words say more than "broken pipe".
    keep_first_failure(written);
  }
  return status();
}

Result<> Link::send_by_udp(const v1::ClientMessage& message) {
  CAMRIG_TRY(status());
  const auto parts = serialize_within(message, limits::kDatagramBytes - kEnvelopeBytes);
  CAMRIG_TRY(parts);
  for (const std::string& part : *parts) {
    send_sealed(part);
  }
  return {};
}

Result<bool> Link::run_until(Instant deadline, const std::function<bool()>& done) {
  while (true) {
    if (!failure_) {
      receive_datagrams();
      keep_first_failure(receive_stream());
      keep_first_failure(keep_alive());
      keep_first_failure(sockets_.write({}));
    }
    // What arrived before the server was lost still counts.
    if (done()) {
      return true;
    }
    CAMRIG_TRY(status());
    if (Instant::clock::now() >= deadline || sockets_.stopped()) {
      return false;
    }
    sockets_.wait(std::min(deadline, next_keep_alive_));
  }
}

std::uint32_t Link::await_reply() {
  reply_.reset();
  return ++awaited_id_;
}

Result<> Link::status() const {
  return failure_ ? Failure(*failure_) : Result<>();
}

void Link::keep_first_failure(const Result<>& outcome) {
  if (!outcome && !failure_) {
    failure_ = outcome.error();
  }
}

Result<> Link::receive_stream() {
  for (int reads = 0; reads < kReadsAtOnce; ++reads) {
    const auto bytes = sockets_.read();
    CAMRIG_TRY(bytes);
    const std::optional<std::string_view> arrived = *bytes;
    if (!arrived) {
      break;
    }
    if (!uses_udp()) {
      unanswered_keep_alives_ = 0;
    }
    splitter_.push(*arrived);
    CAMRIG_TRY(take_messages());
  }
  return {};
}

Result<> Link::take_messages() {
  v1::ServerMessage message;
  while (true) {
    const auto next = splitter_.next();
    const std::optional<std::string_view> bytes = next.value_or(std::nullopt);
    if (next && !bytes) {
      return {};
    }
    if (!bytes || !message.ParseFromArray(bytes->data(), static_cast<int>(bytes->size()))) {
      return fail(ErrorCode::Unavailable,
                  "what {} sent is not the camrig protocol; check that the port is camrig's",
                  server_);
    }
    if (message.error().closing()) {
      const Error cause = read_error(message.error());
      return fail(cause.code, "lost the server at {}: {}", server_, cause.message);
    }
    sort(message);
  }
}

void Link::receive_datagrams() {
  v1::ServerMessage message;
  for (int reads = 0; uses_udp() && reads < kReadsAtOnce; ++reads) {
    const auto bytes = sockets_.read_datagram();
    if (!bytes) {
      return;
    }
    if (message.ParseFromArray(bytes->data(), static_cast<int>(bytes->size()))) {
      unanswered_keep_alives_ = 0;
      sort(message);
    }
  }
}

void Link::sort(v1::ServerMessage& message) {
  if (message.has_welcome()) {
    next_keep_alive_ = Instant::clock::now() + kKeepAliveInterval;
  }
  if (message.has_frame()) {
    inbox_.add_frame(std::move(*message.mutable_frame()));
  } else if (message.has_stream()) {
    inbox_.set_stream({.stale = message.stream().stale(),
                       .cause = printable(message.stream().cause(), limits::kClientErrorBytes)});
  } else if (message.has_attached()) {
    attached_ = true;
  } else if (message.has_challenge()) {
    // A nonce that was echoed already goes again with the next keep-alive, so the two ends cannot
    // chase each other.
    if (uses_udp() && message.challenge().nonce() != nonce_) {
      nonce_ = message.challenge().nonce();
      send_attach();
    }
  } else if (message.has_id() && message.id() == awaited_id_) {
    reply_ = std::make_unique<v1::ServerMessage>(std::move(message));
  } else if (message.has_error()) {
    inbox_.add_refusal(read_error(message.error()));
  }
}

// Keep-alives are counted rather than timed, so a pause of the caller's is not held against the
// server.
Result<> Link::keep_alive() {
  const Instant now = Instant::clock::now();
  if (now < next_keep_alive_) {
    return {};
  }
  if (uses_udp() && !attached_) {
    next_keep_alive_ = now + kAttachInterval;
    send_attach();
    return {};
  }
  next_keep_alive_ = now + kKeepAliveInterval;
  if (++unanswered_keep_alives_ > limits::kClientSilenceSeconds) {
    return fail(ErrorCode::Unavailable, "lost the server at {}: nothing came by {} for {} s",
                server_, uses_udp() ? "UDP" : "TCP", limits::kClientSilenceSeconds);
  }
  if (uses_udp()) {
    send_attach();
    return {};
  }
  v1::ClientMessage ping;
  ping.mutable_ping();
  return send_on_stream(ping);
}

void Link::send_attach() {
  v1::ClientMessage message;
  message.mutable_attach()->set_nonce(nonce_);
  send_sealed(message.SerializeAsString());
}

void Link::send_sealed(const std::string& message) {
  sockets_.write_datagram(seal_datagram(udp_key_, client_id_, ++sequence_, message));
}

}  // namespace camrig::client
