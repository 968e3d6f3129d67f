#pragma once

#include <map>
#include <string>
#include <vector>

#include "service/level_loader.h"
#include "service/rooms.h"
#include "service/session.h"

namespace camrig::v1 {
class ClientMessage;
}

namespace camrig {

// A room that the server opens as it starts, and keeps open.
struct StartingRoom {
  std::string name;
  RoomSettings settings;
  std::vector<Action> actions;
  Script script;  // May be empty.
};

struct ServiceOptions {
  std::vector<StartingRoom> rooms;
  JournalFactory make_journal;  // Empty to record nothing.
};

// The whole server but for sockets and the clock: bytes and the time go in, and bytes come out
// through links. Times are seconds on any clock that never goes back.
class Service {
 public:
  Service(JournalFactory make_journal, DatagramSender& udp, Background background)
      : rooms_(std::move(make_journal)), levels_(rooms_, std::move(background)), udp_(udp) {}

  // Opens these rooms, and the main room if it is not one of them.
  Result<> start(std::vector<StartingRoom> rooms, Seconds now);

  // The link must last until `disconnect`.
  ClientId connect(Link& link, Encoding encoding);
  void disconnect(ClientId client, Seconds now);
  [[nodiscard]] bool has_said_hello(ClientId client) const;

  // A level that the client sent is being indexed. Its next message must be held back until its
  // link hears `resume`, so that its commands take effect, and are answered, in order.
  [[nodiscard]] bool is_waiting(ClientId client) const { return sessions_.at(client).is_waiting; }

  void receive(ClientId client, std::string_view message, Seconds now);
  void receive_datagram(const UdpPath& path, std::string_view bytes, Seconds now);

  // Gives each room a turn at the ticks that are due. Call it again by `next_deadline`, which is
  // already past if a room has more.
  void advance(Seconds now);
  [[nodiscard]] Seconds next_deadline() const { return rooms_.next_deadline(); }

 private:
  void receive_level_part(Session& session, const v1::ClientMessage& message, Seconds now);
  void finish_level(ClientId client, std::optional<std::uint32_t> id, Result<SetLevel> level,
                    Seconds now);
  void handle_datagram(Session& session, const UdpPath& path, const v1::ClientMessage& message,
                       Seconds now);

  Rooms rooms_;
  LevelLoader levels_;
  DatagramSender& udp_;
  std::map<ClientId, Session> sessions_;
  ClientId last_client_ = 0;
};

}  // namespace camrig
