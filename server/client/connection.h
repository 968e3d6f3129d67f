#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "base/result.h"
#include "client/address.h"
#include "client/inbox.h"

// Include "camrig/v1/camrig.pb.h" for these.
namespace camrig::v1 {
class ClientMessage;
class ServerMessage;
class Welcome;
}  // namespace camrig::v1

namespace camrig::client {

using Duration = std::chrono::duration<double>;

class Link;

// Any timeout will do, including one that is infinite, negative or NaN.
std::chrono::steady_clock::time_point deadline_after(Duration timeout);

struct Options {
  Address server;
  // For TLS, a PEM file of the authorities to trust. Empty means the system's.
  std::string tls_ca;
  // As in `Hello`. Empty means the default.
  std::string room;
  std::string frame;
  std::string clock;
  std::string token;
  std::optional<std::uint32_t> tick_rate;
  // Attach UDP, and use it for targets, input, pings and frames.
  bool udp = false;
  // For each step of connecting, and for each reply.
  Duration timeout = std::chrono::seconds(5);
  // Lets another thread end every wait, as if its time were up.
  std::stop_token stop;
};

// `given`, or else for a TLS server $CAMRIG_TLS_CA. Unlike a file that is given, the variable is no
// mistake beside a plain address.
std::string tls_ca_to_use(const std::string& given, bool tls);

struct PingTimes {
  Duration round_trip{};
  double room_time = 0;  // Seconds, as estimated for the moment that the answer arrived.
};

// A client of one room. It starts no thread and works only inside its calls, so call `poll` at
// least once a second: in a game, once a frame with no timeout. When the server is lost, every call
// fails and says why.
class Connection {
 public:
  // Connects, says hello and, if asked, attaches UDP.
  static Result<Connection> open(const Options& options);

  Connection(Connection&& other) noexcept;
  Connection& operator=(Connection&& other) noexcept;
  ~Connection();

  // Gives the message an id, sends it by TCP and waits for its reply. A refusal is the error. With
  // `Options::udp`, a subscription is for UDP.
  Result<v1::ServerMessage> request(v1::ClientMessage message, Duration extra_patience = {});

  // Sends a message that has no id; a refusal arrives by `poll`. It waits only if the server is
  // `limits::kClientUnsentBytes` behind. Targets that do not fit one message go in several.
  Result<> send(const v1::ClientMessage& message);

  // As `send`, but fails where that would wait.
  Result<> try_send(const v1::ClientMessage& message);

  // What has arrived since the last call. If nothing has, it waits up to `timeout` for something.
  Result<Arrivals> poll(Duration timeout = {});

  Result<PingTimes> ping();

  // Waits until the server has read all that was sent, except datagrams that were lost. Any
  // refusals are then ready for `poll`.
  Result<> flush();

  [[nodiscard]] const v1::Welcome& welcome() const { return *welcome_; }
  [[nodiscard]] bool lost() const;

 private:
  explicit Connection(const Options& options);

  Result<> say_hello(const Options& options);
  Result<> attach_udp();
  [[nodiscard]] Error explained(Error refusal) const;
  Result<> send_within(Duration patience, const v1::ClientMessage& message);
  Result<PingTimes> ping_by_tcp();
  Result<PingTimes> ping_by_udp();

  std::unique_ptr<Link> link_;
  std::unique_ptr<v1::Welcome> welcome_;
  Duration timeout_;
  bool udp_;
  bool has_token_;
};

}  // namespace camrig::client
