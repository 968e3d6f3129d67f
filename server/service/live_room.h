#pragma once

#include <functional>
#include <memory>
#include <string>

#include "room/journal.h"
#include "room/room.h"
#include "service/audiences.h"

namespace camrig {

// A client inside the server. Given the length of a tick, it says what happens in it.
using Script = std::function<std::vector<Action>(Seconds dt)>;

// A room that keeps pace with the service's clock, with its subscribers and its journal.
class LiveRoom {
 public:
  // `journal` may be null. Room time starts at `now`.
  LiveRoom(std::string name, const RoomSettings& settings, std::unique_ptr<Journal> journal,
           Seconds now);

  Result<> apply(Action action, ClientId client, Seconds now);

  void run_each_tick(Script script) { script_ = std::move(script); }

  // Runs and broadcasts the ticks that are due, until it has done a turn's work. After a long stall
  // it skips to the newest, so room time stays with the clock and every delay is at once what it
  // was set to.
  void advance(Seconds now, DatagramSender& udp);

  // Deadlines are counted from the room's opening, so lateness never adds up.
  [[nodiscard]] Seconds next_deadline() const { return opened_at_ + room_.time_of(next_tick_); }
  [[nodiscard]] Seconds room_time(Seconds now) const { return now - opened_at_; }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Room& room() const { return room_; }
  Audiences& audiences() { return audiences_; }

  // A room stays open while it is held, or has anything in it.
  void hold() { ++holders_; }
  void release() { --holders_; }
  [[nodiscard]] bool is_abandoned() const;

 private:
  void run_script();

  std::string name_;
  Room room_;
  std::unique_ptr<Journal> journal_;
  Script script_;
  Audiences audiences_;
  Seconds opened_at_;
  Tick next_tick_ = 0;
  std::size_t holders_ = 0;
};

}  // namespace camrig
