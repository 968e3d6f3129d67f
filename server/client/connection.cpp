#include "client/connection.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/limits.h"
#include "camrig/v1/camrig.pb.h"
#include "client/errors.h"
#include "client/link.h"

namespace camrig::client {
namespace {

constexpr std::uint32_t kVersionSpoken = 1;
constexpr Duration kUdpPingPatience{1};

PingTimes ping_times(Instant sent, const v1::Pong& pong) {
  const Duration round_trip = Instant::clock::now() - sent;
  return {.round_trip = round_trip, .room_time = pong.room_time() + (round_trip.count() / 2)};
}

Failure udp_unanswered(const Link& link, Duration timeout) {
  return fail(ErrorCode::Unavailable,
              "{} did not answer by UDP within {} s; let UDP through to that port, or use only TCP",
              link.server(), timeout.count());
}

}  // namespace

Instant deadline_after(Duration timeout) {
  // A longer wait could overflow the clock.
  constexpr Duration kLongest = std::chrono::years(1);
  const Duration wait = timeout > Duration() ? std::min(timeout, kLongest) : Duration();
  return Instant::clock::now() + std::chrono::duration_cast<Instant::duration>(wait);
}

std::string tls_ca_to_use(const std::string& given, bool tls) {
  const char* const variable = std::getenv("CAMRIG_TLS_CA");
  return tls && given.empty() && variable != nullptr ? variable : given;
}

Connection::Connection(const Options& options)
    : link_(std::make_unique<Link>(options.stop)),
      timeout_(options.timeout),
      udp_(options.udp),
      has_token_(!options.token.empty()) {}

Connection::Connection(Connection&& other) noexcept = default;

Connection& Connection::operator=(Connection&& other) noexcept = default;

Connection::~Connection() = default;

Result<Connection> Connection::open(const Options& options) {
  Connection connection(options);
  CAMRIG_TRY(
      connection.link_->connect(options.server, options.tls_ca, deadline_after(options.timeout)));
  CAMRIG_TRY(connection.say_hello(options));
  if (options.udp) {
    CAMRIG_TRY(connection.attach_udp());
  }
  return connection;
}

Result<> Connection::say_hello(const Options& options) {
  v1::ClientMessage message;
  v1::Hello& hello = *message.mutable_hello();
  hello.set_version(kVersionSpoken);
  hello.set_room(options.room);
  hello.set_frame(options.frame);
  hello.set_clock(options.clock);
  hello.set_token(options.token);
  if (options.tick_rate) {
    hello.set_tick_rate(*options.tick_rate);
  }
  const auto reply = request(std::move(message));
  CAMRIG_TRY(reply);
  welcome_ = std::make_unique<v1::Welcome>(reply->welcome());
  return {};
}

// A server that lets strangers in cannot know that this client's token was only forgotten.
Error Connection::explained(Error refusal) const {
  if (!has_token_ && refusal.code == ErrorCode::Unauthenticated) {
    refusal.message += "; set CAMRIG_TOKEN to one";
  } else if (!has_token_ && refusal.code == ErrorCode::PermissionDenied && !welcome().relay()) {
    refusal.message += "; this client gave no token, so set CAMRIG_TOKEN if you have one";
  }
  return refusal;
}

Result<> Connection::attach_udp() {
  CAMRIG_TRY(link_->open_udp(*welcome_));
  const auto attached =
      link_->run_until(deadline_after(timeout_), [&] { return link_->attached(); });
  CAMRIG_TRY(attached);
  return *attached ? Result<>() : udp_unanswered(*link_, timeout_);
}

Result<v1::ServerMessage> Connection::request(v1::ClientMessage message, Duration extra_patience) {
  const Duration patience = timeout_ + extra_patience;
  message.set_id(link_->await_reply());
  if (udp_ && message.has_subscribe()) {
    message.mutable_subscribe()->set_udp(true);
  }
  CAMRIG_TRY(link_->send_on_stream(message));
  const auto replied =
      link_->run_until(deadline_after(patience), [&] { return link_->reply() != nullptr; });
  CAMRIG_TRY(replied);
  if (!*replied) {
    return fail(ErrorCode::Unavailable,
                "{} did not answer within {} s; check that `camrig serve` is running there",
                link_->server(), patience.count());
  }
  if (link_->reply()->has_error()) {
    return Failure(explained(read_error(link_->reply()->error())));
  }
  return std::move(*link_->reply());
}

Result<> Connection::send(const v1::ClientMessage& message) {
  return send_within(timeout_, message);
}

Result<> Connection::try_send(const v1::ClientMessage& message) {
  return send_within({}, message);
}

Result<> Connection::send_within(Duration patience, const v1::ClientMessage& message) {
  if (message.has_id()) {
    return invalid_field("id", "is for `request` to set; `send` takes a message without one");
  }
  if (udp_ && (message.has_targets() || message.has_input())) {
    return link_->send_by_udp(message);
  }
  const auto has_room = [&] { return link_->unsent_bytes() < limits::kClientUnsentBytes; };
  if (!has_room()) {
    const auto drained = link_->run_until(deadline_after(patience), has_room);
    CAMRIG_TRY(drained);
    if (!*drained) {
      return fail(ErrorCode::Unavailable, "the server at {} has stopped reading", link_->server());
    }
  }
  return link_->send_on_stream(message);
}

Result<Arrivals> Connection::poll(Duration timeout) {
  CAMRIG_TRY(link_->run_until(deadline_after(timeout), [&] { return !link_->inbox().empty(); }));
  return link_->inbox().take();
}

bool Connection::lost() const {
  return link_->lost();
}

Result<PingTimes> Connection::ping() {
  return udp_ ? ping_by_udp() : ping_by_tcp();
}

// The server reads each transport in order, and refusals come by TCP.
Result<> Connection::flush() {
  if (udp_) {
    CAMRIG_TRY(ping_by_udp());
  }
  CAMRIG_TRY(ping_by_tcp());
  return {};
}

Result<PingTimes> Connection::ping_by_tcp() {
  v1::ClientMessage message;
  message.mutable_ping();
  const Instant sent = Instant::clock::now();
  const auto reply = request(std::move(message));
  CAMRIG_TRY(reply);
  return ping_times(sent, reply->pong());
}

Result<PingTimes> Connection::ping_by_udp() {
  v1::ClientMessage message;
  message.mutable_ping();
  for (const Instant deadline = deadline_after(timeout_); Instant::clock::now() < deadline;) {
    // Each try has its own id, so a late answer is not timed against the wrong one.
    message.set_id(link_->await_reply());
    const Instant sent = Instant::clock::now();
    CAMRIG_TRY(link_->send_by_udp(message));
    const auto replied = link_->run_until(std::min(deadline, deadline_after(kUdpPingPatience)),
                                          [&] { return link_->reply() != nullptr; });
    CAMRIG_TRY(replied);
    if (*replied) {
      return ping_times(sent, link_->reply()->pong());
    }
  }
  return udp_unanswered(*link_, timeout_);
}

}  // namespace camrig::client
