#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/server_limits.h"
#include "service/live_show.h"
#include "service/served_room.h"
#include "service/threads/commons.h"
#include "service/tick_schedule.h"

namespace camrig {

// A room that the server opens as it starts.
struct StartingRoom {
  std::string name;
  RoomSettings settings;
  std::vector<Action> actions;
  Script script;  // May be empty.
  // If there is one, it is shown in place of live action with those settings and that script.
  std::shared_ptr<Show> show;
  std::string alias;  // Another name by which clients can join. May be empty.
  SpectatorRules spectators;
  std::optional<Resumption> resumption;
  // Otherwise it closes once abandoned, as one that a client opened does.
  bool stays_open = true;
};

// One thread's open rooms, by name.
class Rooms {
 public:
  using Map = std::map<std::string, ServedRoom, std::less<>>;

  Rooms(JournalFactory make_journal, Station station)
      : make_journal_(std::move(make_journal)), station_(std::move(station)) {}

  Result<> open_starting(StartingRoom starting, Seconds now);
  // A remote show's room, which is held open until `leave`.
  Result<ServedRoom*> open_relayed(const std::string& name, const std::shared_ptr<Show>& show,
                                   Seconds now);

  // For the rooms that `join` opens.
  void set_usual(const RoomSettings& settings, const SpectatorRules& spectators) {
    usual_ = settings;
    usual_spectators_ = spectators;
  }
  // Opens a live room if need be, and holds it open until `leave`.
  Result<ServedRoom*> join(const std::string& name, std::optional<std::uint32_t> tick_rate,
                           Seconds now);
  void leave(ServedRoom& room);

  // Gives a turn to each room that is due. Returns the levels that spectators have finished with,
  // for freeing where that holds up no tick.
  std::vector<std::shared_ptr<const Level>> advance(Seconds now, const Outlets& outlets);
  [[nodiscard]] Seconds next_deadline() const { return schedule_.next_deadline(); }
  // For a server that runs no more ticks.
  void close_journals();

  [[nodiscard]] const Station& station() const { return station_; }
  // It has the rooms of every thread.
  [[nodiscard]] RoomDirectory& directory() const { return station_.commons->rooms(); }
  // Tells the other threads how many cameras of their own the spectators here have, with `wanted`
  // more. Returns the server's total.
  std::size_t post_own_cameras(std::size_t wanted = 0);
  [[nodiscard]] const Map& all() const { return rooms_; }

  void set_limits(const Limits& limits) { limits_ = limits; }
  [[nodiscard]] const Limits& limits() const { return limits_; }

 private:
  // A room that was empty at the restart. Its clients may yet come back, so its time runs on.
  struct Dormant {
    std::uint32_t tick_rate = 0;
    Resumption resumption;
    Seconds since = 0;
  };

  [[nodiscard]] std::shared_ptr<Show> make_live_show(const std::string& name,
                                                     const RoomSettings& settings,
                                                     Script script) const;
  // Brings back a room that a client once opened. If it is empty, it waits for a `join`. A delay
  // above 0 replaces the usual one whenever a room of this name is open.
  Result<> bring_back(const StartingRoom& starting, const Resumption& resumption, Seconds now);
  ServedRoom& open_live(const std::string& name, std::optional<std::uint32_t> tick_rate,
                        RoomSettings settings, Seconds now);
  ServedRoom& open_unstaged(const std::string& name, const RoomSettings& settings,
                            const Resumption* resumption, Seconds now);
  // `open` must follow, if it succeeds.
  Result<> claim(const std::string& name);
  // With no `resumption`, room time starts at `now`.
  ServedRoom& open(const std::string& name, const std::shared_ptr<Show>& show,
                   const SpectatorRules& spectators, const Resumption* resumption, Seconds now);

  JournalFactory make_journal_;
  Station station_;
  RoomSettings usual_;
  SpectatorRules usual_spectators_;
  Limits limits_;
  Map rooms_;
  TickSchedule schedule_;
  std::map<std::string, Dormant> dormant_;
  std::map<std::string, Seconds> resumed_delays_;
};

}  // namespace camrig
