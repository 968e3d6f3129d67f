#pragma once

#include <map>
#include <optional>
#include <string>

#include "service/live_room.h"

namespace camrig {

// The open rooms, by name.
class Rooms {
 public:
  using Map = std::map<std::string, LiveRoom, std::less<>>;

  explicit Rooms(JournalFactory make_journal) : make_journal_(std::move(make_journal)) {}

  // Opens the room if need be, and holds it open until `leave`.
  Result<LiveRoom*> join(const std::string& name, std::optional<std::uint32_t> tick_rate,
                         Seconds now);
  void leave(LiveRoom& room);

  void advance(Seconds now, DatagramSender& udp);
  [[nodiscard]] Seconds next_deadline() const;

  [[nodiscard]] const Map& all() const { return rooms_; }

 private:
  JournalFactory make_journal_;
  Map rooms_;
};

}  // namespace camrig
