#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "camrig/messages.h"
#include "camrig/sampler.h"

namespace camrig::client {
class Session;
}

namespace camrig::inline api {

// NOLINTBEGIN(readability-redundant-member-init): with `{}`, -Wextra lets a caller leave one out.
struct ClientOptions {
  std::string host = "127.0.0.1";
  std::uint16_t port = 7760;
  // These five are the fields of `Hello`.
  std::string room = "main";
  std::string frame = "gltf";
  std::string clock{};
  std::string token{};
  std::optional<std::uint32_t> tick_rate{};
  // Targets, input, pings and frames travel as datagrams.
  bool udp = false;
  // Seconds, for each step of connecting and for each reply.
  double timeout = 5;
  // Seconds that `sample` runs behind the stream. It should cover jitter and a lost frame or two.
  double buffer = 0.1;
};

struct Subscription {
  std::vector<std::string> cameras{};
  bool all = false;            // Every camera, including those made later.
  bool allow_missing = false;  // Accept names that are not cameras yet.
  bool targets = false;        // Fill `Pose::targets` and `Pose::obstacles`.
};

// A camera, or else a target that has a mover.
struct Controlled {
  std::string camera{};
  std::string target{};
};
// NOLINTEND(readability-redundant-member-init)

enum class ClientState : std::uint8_t {
  Connecting,  // The first try has not ended.
  Connected,
  Lost,     // It keeps trying.
  Refused,  // The server refused the hello. It tries no more.
};

// The answer to a request: true with a `value`, or false with an `error`.
template <typename T = std::monostate>
struct [[nodiscard]] Reply {
  T value{};
  std::optional<ServerError> error;

  explicit operator bool() const { return !error; }
};

// What has happened since the last `poll`.
struct Events {
  // A connection was made, the first or a later one. The server may be a new one, so this is the
  // time to make your cameras.
  bool connected = false;
  // Refusals of what has no `Reply`, and why a connection was lost or refused.
  std::vector<ServerError> errors;
  // Oldest first. `sample` has taken them in already.
  std::vector<Frame> frames;
};

struct Latency {
  double round_trip = 0;
  double room_time = 0;  // When the answer arrived.
};

// Adds changes up into the running totals that the protocol carries, so that none can be lost.
// It is a handle: copies share their totals, and it must not outlive its `Client`.
class Controls {
 public:
  // Degrees to the left (to the right in "unity" and "unreal"), and up.
  void look(double yaw, double pitch);
  // Lowers the left side.
  void roll(double degrees);
  // Halves the distance to the subject this many times.
  void zoom(double halvings);
  // In heights of the picture.
  void pan(double right, double up);
  // Holds these axes, each -1 to 1, until the next call.
  void move(double right, double up, double forward);

  // Call it on every frame, changed or not: that makes up for lost datagrams and keeps `move` held.
  void send();

  // Of the last input sent. `Pose::input_sequence` is that of the last one applied.
  [[nodiscard]] std::uint32_t sequence() const;

 private:
  friend class Client;
  Controls(client::Session& session, Controlled controlled);

  client::Session* session_;
  Controlled controlled_;
};

// A client of one room, for a game loop: call `poll` once a frame. It connects and reconnects on a
// thread of its own. Use it from one thread at a time. Failures are values, not exceptions.
//
// Only the calls that return a `Reply` wait for the server. Unless the state is `Connected` they
// fail at once, and what the others would send is dropped.
class Client {
 public:
  // Begins to connect.
  explicit Client(const ClientOptions& options = {});
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  // Leaves the room. Cameras and targets stay in it.
  ~Client();

  // If nothing has happened, it waits up to `timeout` seconds for something.
  [[nodiscard]] Events poll(double timeout = 0);

  // The pose to draw now. Nothing until the first comes. While the server is lost, the last holds.
  [[nodiscard]] std::optional<Pose> sample(std::string_view camera) const;

  // Creates a camera, or changes only what is named. `rig` may be empty for one that exists.
  Reply<> set_camera(const std::string& name, const std::string& rig, const Params& params = {},
                     bool cut = false);
  Reply<> remove_camera(const std::string& name);

  // Puts `camera` on air, by a cut or by a blend of that many seconds. An empty one hands back.
  Reply<> take(const std::string& director, const std::string& camera, double blend = 0);

  // As `set_camera` and `remove_camera`, for a target that the server moves.
  Reply<> set_target(const std::string& name, const std::string& mover, const Params& params = {});
  Reply<> remove_target(const std::string& name);

  // Replaces the room's level, or with no triangles removes it. `triangles` has three indices into
  // `vertices` for each. It waits a round trip for each 4,000, and until the level is in force.
  Reply<> set_level(std::span<const Vec3> vertices, std::span<const std::uint32_t> triangles);

  // Creates, moves or replaces an obstacle. `time` is as for `send_targets`. It does not wait, so
  // it can be called on every frame, and a refusal comes from `poll`.
  void set_obstacle(const Obstacle& obstacle, std::optional<double> time = std::nullopt);
  Reply<> remove_obstacle(const std::string& name);

  // Replaces the subscription, which is renewed after each reconnection. An empty one ends it.
  Reply<> subscribe(const Subscription& subscription);

  Reply<Description> describe(bool skip_catalogue = false);
  Reply<Latency> ping();

  // Says where any number of targets are at `time`, in seconds on your own clock.
  void send_targets(const std::vector<TargetUpdate>& updates,
                    std::optional<double> time = std::nullopt);

  // Tells directors of something that has happened, or will. A refusal comes from `poll`.
  void send_event(const GameEvent& event);

  [[nodiscard]] Controls controls(const Controlled& controlled);

  [[nodiscard]] ClientState state() const;
  // Of the latest connection, and 0 before the first. `id` is what `Pose::driver` gives.
  [[nodiscard]] std::uint32_t id() const;
  [[nodiscard]] std::uint32_t tick_rate() const;

 private:
  std::unique_ptr<client::Session> session_;
};

}  // namespace camrig::inline api
