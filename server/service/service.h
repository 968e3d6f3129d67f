#pragma once

#include <map>
#include <string>
#include <vector>

#include "service/access/gate.h"
#include "service/level_loader.h"
#include "service/rooms.h"
#include "service/session.h"

namespace camrig::v1 {
class ClientMessage;
class ServerMessage;
}  // namespace camrig::v1

namespace camrig {

struct DecodedMessage;

struct ServiceOptions {
  std::vector<StartingRoom> rooms;
  Limits limits;
  JournalFactory make_journal;  // Empty to record nothing.
  RoomSettings usual;           // Of the rooms that clients open, unless a hello says otherwise.
  SpectatorRules usual_spectators;
  Access access;
  std::function<LogHealth()> log_health;  // As in `Metrics`.
  std::size_t threads = 1;                // For rooms.
  // Bridges for thread 0, for the thread of a starting room, and for each thread that runs rooms.
  std::vector<std::unique_ptr<Bridge>> bridges;
  std::map<std::string, std::unique_ptr<Bridge>> room_bridges;
  std::function<Result<std::unique_ptr<Bridge>>()> make_thread_bridge;  // May be empty.
};

// All of one thread of a server but for sockets and the clock: bytes and the time go in, and bytes
// come out through links. Times are seconds on any clock that never goes back.
class Service {
 public:
  Service(JournalFactory make_journal, DatagramSender& udp, Background background,
          Station station = {})
      : rooms_(std::move(make_journal), std::move(station)),
        levels_(rooms_, std::move(background)),
        udp_(udp) {}

  // For a service that has no others beside it. Opens these rooms and keeps the main one. Any
  // other will be `usual`.
  Result<> start(std::vector<StartingRoom> rooms, Seconds now, const RoomSettings& usual = {},
                 const SpectatorRules& usual_spectators = {});
  // Follows the starting rooms, on the main room's thread. A relay has only its origin's rooms.
  Result<> keep_main_room(Seconds now);

  // Once the starting rooms are open.
  void add_bridge(std::unique_ptr<Bridge> bridge, const Bridge::Wake& wake);
  [[nodiscard]] Bridges bridges() const { return bridges_; }

  // Set them before a room opens.
  void set_limits(const Limits& limits) { rooms_.set_limits(limits); }
  [[nodiscard]] const Limits& limits() const { return rooms_.limits(); }
  void set_cpu_clock(CpuClock clock) { cpu_clock_ = std::move(clock); }

  // Until this is called, everyone is an operator. It closes the sessions that it changes.
  void set_access(Access access) { gate_.set_access(std::move(access), sessions_); }
  [[nodiscard]] const Access& access() const { return gate_.access(); }

  // The link must last until `disconnect`.
  ClientId connect(Link& link, Encoding encoding, const Peer& peer, int failed_hellos = 0);
  void disconnect(ClientId client, Seconds now);
  [[nodiscard]] bool has_said_hello(ClientId client) const;
  [[nodiscard]] Role role_of(ClientId client) const { return sessions_.at(client).role; }
  // When the client last sent a datagram, or `now` if it is being sent frames in them.
  [[nodiscard]] Seconds last_active_by_udp(ClientId client, Seconds now) const;
  // Sends an error that answers no request.
  void notify(ClientId client, const Error& notice) const;

  // A level that the client sent is being indexed, or the disk or an origin is doing what it asked.
  // Its next message must be held back until its link hears `resume`, so that its commands take
  // effect, and are answered, in order.
  [[nodiscard]] bool is_waiting(ClientId client) const { return sessions_.at(client).is_waiting; }

  void receive(ClientId client, std::string_view message, Seconds now);
  void receive(ClientId client, const DecodedMessage& message, Seconds now);
  void receive_datagram(const UdpPath& path, std::string_view bytes, Seconds now);

  // Gives each room a turn at the ticks that are due. Call it again by `next_deadline`, which is
  // already past if a room has more.
  void advance(Seconds now);
  [[nodiscard]] Seconds next_deadline() const { return rooms_.next_deadline(); }

  [[nodiscard]] const Station& station() const { return rooms_.station(); }
  // Tells the other threads how much of the server's limits this one uses. Requests do so as they
  // take more, so this only gives back what has been freed.
  void post_usage();

  Metrics& metrics() { return metrics_; }
  [[nodiscard]] const Metrics& metrics() const { return metrics_; }
  Outlets outlets() { return {udp_, metrics_, cpu_clock_, bridges_}; }
  Rooms& rooms() { return rooms_; }
  [[nodiscard]] const Rooms& rooms() const { return rooms_; }
  [[nodiscard]] const std::map<ClientId, Session>& sessions() const { return sessions_; }

 private:
  ClientId next_client();
  void receive_hello(Session& session, const v1::ClientMessage& message, Seconds now);
  void receive_read(Session& session, const v1::ClientMessage& message, Seconds now);
  void finish_request(ClientId client, std::optional<std::uint32_t> id,
                      Result<v1::ServerMessage> reply);
  void receive_level_part(Session& session, const v1::ClientMessage& message, Seconds now);
  void finish_level(ClientId client, std::optional<std::uint32_t> id, Result<SetLevel> level,
                    Seconds now);
  void receive_record(Session& session, const v1::ClientMessage& message);
  static bool is_within_rates(Session& session, std::size_t bytes, Seconds now);
  void handle_datagram(Session& session, const UdpPath& path, const v1::ClientMessage& message,
                       Seconds now);

  Metrics metrics_;
  CpuClock cpu_clock_ = [] { return 0.0; };
  Gate gate_;
  Rooms rooms_;
  LevelLoader levels_;
  DatagramSender& udp_;
  std::map<ClientId, Session> sessions_;
  ClientId last_client_ = 0;
  std::vector<std::unique_ptr<Bridge>> bridges_;
};

}  // namespace camrig
