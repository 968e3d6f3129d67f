#include "client/session.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <thread>

#include "base/limits.h"
#include "base/secrets.h"
#include "client/public_messages.h"

namespace camrig::client {
namespace {

double steady_seconds() {
  return Duration(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::string token_to_use(const ClientOptions& options) {
  const char* const variable = std::getenv("CAMRIG_TOKEN");
  const bool from_environment = options.token.empty() && variable != nullptr;
  return std::string(bare_token(from_environment ? std::string_view(variable) : options.token));
}

std::string without_brackets(const std::string& host) {
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

// What is held stays held.
void restart_totals(v1::Input& input) {
  input.set_sequence(0);
  input.clear_look();
  input.clear_roll();
  input.clear_zoom();
  input.clear_pan();
}

}  // namespace

Session::Session(const ClientOptions& options)
    : options_{.server = {.host = without_brackets(options.host),
                          .port = options.port,
                          .tls = options.tls},
               .tls_ca = tls_ca_to_use(options.tls_ca, options.tls),
               .room = options.room,
               .frame = options.frame,
               .clock = options.clock,
               .token = token_to_use(options),
               .tick_rate = options.tick_rate,
               .udp = options.udp,
               .timeout = Duration(options.timeout)},
      buffer_(options.buffer) {
  attempt_.emplace(options_, Duration(), resubscription_);
}

Events Session::poll(Duration timeout) {
  if (!events_.errors.empty()) {
    timeout = {};
  }
  if (connection_) {
    take_in(connection_->poll(timeout));
  } else {
    await_connection(timeout);
  }
  if (const std::size_t dropped = std::exchange(errors_dropped_, 0); dropped > 0) {
    events_.errors.push_back({.code = ServerError::Code::ResourceExhausted,
                              .message = fmt::format("{} more errors were left out", dropped)});
  }
  return std::exchange(events_, {});
}

std::optional<Pose> Session::sample(std::string_view camera) const {
  return sampler_.sample(camera, steady_seconds());
}

Result<v1::ServerMessage> Session::request(const v1::ClientMessage& message,
                                           Duration extra_patience) {
  if (!connection_) {
    return not_connected();
  }
  auto reply = connection_->request(message, extra_patience);
  if (reply && message.has_subscribe()) {
    resubscription_ = message;
    resubscription_.mutable_subscribe()->set_allow_missing(true);
    pace_sampler();
  }
  return reply;
}

Result<PingTimes> Session::ping() {
  return connection_ ? connection_->ping() : not_connected();
}

void Session::send(const v1::ClientMessage& message) {
  if (!connection_ || connection_->lost()) {
    return;
  }
  const Result<> sent = connection_->try_send(message);
  if (!sent && !connection_->lost()) {  // A loss is for `poll` to report.
    report(sent.error());
  }
}

void Session::report(const Error& error) {
  if (events_.errors.size() < limits::kClientRefusalQueue) {
    events_.errors.push_back(to_public(error));
  } else {
    ++errors_dropped_;
  }
}

v1::Input& Session::input(const Controlled& controlled) {
  return inputs_[{controlled.camera, controlled.target}];
}

void Session::forget_input(const Controlled& controlled) {
  inputs_.erase({controlled.camera, controlled.target});
}

void Session::await_connection(Duration timeout) {
  if (!attempt_) {
    std::this_thread::sleep_until(deadline_after(timeout));
    return;
  }
  auto outcome = attempt_->take_outcome(timeout);
  if (!outcome) {
    return;
  }
  attempt_.reset();
  if (*outcome) {
    adopt(std::move(**outcome));
  } else if (may_pass(outcome->error())) {
    retry(outcome->error());
  } else {
    state_ = ClientState::Refused;
    last_failure_ = outcome->error().message;
    report(outcome->error());
  }
}

void Session::adopt(Connection connection) {
  welcome_ = connection.welcome();
  connection_ = std::move(connection);
  state_ = ClientState::Connected;
  events_.connected = true;
  note_stream({});
  sampler_ = Sampler(welcome_.tick_rate(), buffer_);
  pace_sampler();
  for (auto& [controlled, input] : inputs_) {
    restart_totals(input);
  }
}

// Only the first failure of a run is reported.
void Session::retry(const Error& cause) {
  if (state_ == ClientState::Lost) {
    retry_delay_ = next_retry_delay(retry_delay_);
  } else {
    retry_delay_ = kFirstRetryDelay;
    events_.errors.push_back(to_public(cause));
  }
  state_ = ClientState::Lost;
  last_failure_ = cause.message;
  attempt_.emplace(options_, retry_delay_, resubscription_);
}

void Session::pace_sampler() {
  const v1::Subscribe& wanted = resubscription_.subscribe();
  sampler_.pace(wanted.pose_rate(), wanted.batch_time(), options_.udp, steady_seconds());
}

void Session::take_in(const Result<Arrivals>& arrivals) {
  if (!arrivals) {
    connection_.reset();
    retry(arrivals.error());
    return;
  }
  const double arrival = steady_seconds();
  for (const v1::Frame& frame : arrivals->frames) {
    auto batch = to_public(frame);
    sampler_.add(batch, arrival);
    std::ranges::move(std::exchange(batch.earlier, {}), std::back_inserter(events_.frames));
    events_.frames.push_back(std::move(batch));
  }
  for (const Error& refusal : arrivals->refusals) {
    report(refusal);
  }
  errors_dropped_ += arrivals->refusals_dropped;
  if (arrivals->stream) {
    note_stream(*arrivals->stream);
  }
}

void Session::note_stream(const StreamState& stream) {
  if (std::exchange(stream_, stream) != stream) {
    events_.stale_changed = true;
  }
}

Failure Session::not_connected() const {
  if (state_ == ClientState::Connecting) {
    return fail(ErrorCode::Unavailable, "not connected to {} yet; poll until `connected` is set",
                to_text(options_.server));
  }
  return fail(ErrorCode::Unavailable, "not connected: {}", last_failure_);
}

}  // namespace camrig::client
