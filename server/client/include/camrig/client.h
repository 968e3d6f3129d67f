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
  std::string host = "127.0.0.1";  // A name, or an IPv4 or IPv6 address.
  std::uint16_t port = 7760;
  // Encrypts the connection, but not datagrams. The server's certificate must be for `host`.
  bool tls = false;
  // A PEM file of the authorities to trust for `tls`, in place of the system's. If empty,
  // $CAMRIG_TLS_CA.
  std::string tls_ca{};
  // These five are the fields of `Hello`.
  std::string room = "main";
  std::string frame = "gltf";
  std::string clock{};
  std::string token{};  // If empty, $CAMRIG_TOKEN.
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
  // These two ask for fewer packets, and `sample` stays further behind to suit.
  double pose_rate = 0;   // Frames a second, at least; 0 for every tick.
  double batch_time = 0;  // How long a frame may wait to share a message with later ones.
};

// A camera, or else a target that has a mover.
struct Controlled {
  std::string camera{};
  std::string target{};
};

// Only what is given changes.
struct PlayheadChange {
  // At most one of these three. With none, it stays where it is.
  std::optional<double> back{};         // Seconds before what the camera would show live.
  std::optional<double> time{};         // As `Pose::time`.
  std::optional<double> source_time{};  // On the clock of `send_targets`.
  std::optional<double> speed{};        // 0 freezes it, and below 0 it runs backwards.
  std::optional<double> duration{};     // Seconds of action to show, before going back to live.
};

// Only what is given changes, so an empty one only asks.
struct PlaybackChange {
  std::optional<bool> paused{};
  // At most one of these two.
  std::optional<double> time{};        // Seeks to this room time.
  std::optional<std::int32_t> step{};  // Pauses, and moves by this many ticks, either way.
  std::optional<double> speed{};
  std::optional<bool> loop{};
};
// NOLINTEND(readability-redundant-member-init)

enum class ClientState : std::uint8_t {
  Connecting,  // The first try has not ended.
  Connected,
  Lost,     // It keeps trying.
  Refused,  // The hello was refused, or the server's certificate was. It tries no more.
};

// What a client may do. The server decides it from the token.
enum class ClientRole : std::uint8_t { Unknown, Spectator, Feeder, Operator };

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
  // `stale`, or its cause, is not what it was.
  bool stale_changed = false;
  // Refusals of what has no `Reply`, and why a connection was lost or refused.
  std::vector<ServerError> errors;
  // Oldest first, with each frame of a batch by itself. `sample` has taken them in already.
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

  // Replaces the room's level, or with both empty removes it. `triangles` has three indices into
  // `vertices` for each. It waits a round trip for each 4,000, and until the level is in force.
  Reply<> set_level(std::span<const Vec3> vertices, std::span<const std::uint32_t> triangles);

  // Creates, moves or replaces an obstacle. `time` is as for `send_targets`. It does not wait, so
  // it can be called on every frame, and a refusal comes from `poll`.
  void set_obstacle(const Obstacle& obstacle, std::optional<double> time = std::nullopt);
  Reply<> remove_obstacle(const std::string& name);

  // Replaces the subscription, which is renewed after each reconnection. An empty one ends it.
  Reply<> subscribe(const Subscription& subscription);

  // Starts or changes an instant replay on one camera. It is live again when it catches up, when
  // `duration` is over, or at `go_live`.
  Reply<> set_playhead(const std::string& camera, const PlayheadChange& change);
  Reply<> go_live(const std::string& camera);

  // Controls a room that plays a log, for all of its clients.
  Reply<Playback> set_playback(const PlaybackChange& change = {});

  // What there is to replay, with all events and `camera`'s cuts from the room time `from` on.
  Reply<Timeline> get_timeline(const std::string& camera = "",
                               std::optional<double> from = std::nullopt);

  // The room's log. These wait for the server's disk, up to 10 s beyond the timeout.
  Reply<Recording> start_recording();
  Reply<Recording> stop_recording();
  // Writes at least the last `seconds`, or else the last minute, as a log of its own.
  Reply<Recording> save_recording(std::optional<double> seconds = std::nullopt);
  Reply<Recording> get_recording();

  Reply<Description> describe(bool skip_catalogue = false);
  Reply<Latency> ping();

  // Says where any number of targets are at `time`, in seconds on your own clock.
  void send_targets(const std::vector<TargetUpdate>& updates,
                    std::optional<double> time = std::nullopt);

  // Tells directors of something that has happened, or will. A refusal comes from `poll`.
  void send_event(const GameEvent& event);

  [[nodiscard]] Controls controls(const Controlled& controlled);

  [[nodiscard]] ClientState state() const;
  // Whether a relay says that the room's frames have stopped. The subscription stands.
  [[nodiscard]] bool stale() const;
  // Why the stream is stale, for people, and otherwise empty.
  [[nodiscard]] std::string stale_cause() const;
  // Of the latest connection, and 0 before the first. `id` is what `Pose::driver` gives.
  [[nodiscard]] std::uint32_t id() const;
  [[nodiscard]] std::uint32_t tick_rate() const;
  [[nodiscard]] ClientRole role() const;
  // For a spectator: how many seconds it is kept behind, and how many cameras it may make.
  [[nodiscard]] double spectator_delay() const;
  [[nodiscard]] std::uint32_t spectator_cameras() const;

 private:
  std::unique_ptr<client::Session> session_;
};

}  // namespace camrig::inline api
