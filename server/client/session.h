#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "base/result.h"
#include "camrig/client.h"
#include "camrig/v1/camrig.pb.h"
#include "client/attempt.h"
#include "client/connection.h"
#include "client/level_sender.h"

namespace camrig::client {

// The workings of the public `Client`: one connection after another, and what carries over.
class Session {
 public:
  explicit Session(const ClientOptions& options);

  Events poll(Duration timeout);
  [[nodiscard]] std::optional<Pose> sample(std::string_view camera) const;

  // An accepted subscription is remembered for the next connection.
  Result<v1::ServerMessage> request(const v1::ClientMessage& message, Duration extra_patience = {});
  Result<PingTimes> ping();

  // Never waits. A failure is kept for `poll`.
  void send(const v1::ClientMessage& message);
  void report(const Error& error);

  // The totals so far, on this connection.
  v1::Input& input(const Controlled& controlled);
  void forget_input(const Controlled& controlled);

  LevelSender& level_sender() { return level_sender_; }

  [[nodiscard]] ClientState state() const { return state_; }
  [[nodiscard]] const v1::Welcome& welcome() const { return welcome_; }
  [[nodiscard]] const StreamState& stream() const { return stream_; }

 private:
  void await_connection(Duration timeout);
  void adopt(Connection connection);
  void retry(const Error& cause);
  void pace_sampler();
  void take_in(const Result<Arrivals>& arrivals);
  void note_stream(const StreamState& stream);
  [[nodiscard]] Failure not_connected() const;

  Options options_;
  double buffer_;
  ClientState state_ = ClientState::Connecting;
  std::optional<Connection> connection_;  // While connected.
  std::optional<Attempt> attempt_;        // While connecting or lost.
  Duration retry_delay_{};
  std::string last_failure_;

  v1::Welcome welcome_;
  StreamState stream_;
  v1::ClientMessage resubscription_;
  std::map<std::pair<std::string, std::string>, v1::Input> inputs_;
  Sampler sampler_{1};  // Each connection brings its own, at its tick rate.
  LevelSender level_sender_;
  Events events_;
  std::size_t errors_dropped_ = 0;
};

}  // namespace camrig::client
