#pragma once

#include <cstdint>

#include "base/result.h"
#include "room/cameras.h"
#include "room/command.h"
#include "room/targets.h"

namespace camrig {

using Tick = std::uint64_t;

inline constexpr std::string_view kMainRoom = "main";

// Fixed for the life of a room.
struct RoomSettings {
  std::uint32_t tick_rate = 60;
};

Result<> check_settings(const RoomSettings& settings);

// One independent world. It is pure: the same commands and ticks give the same bits on any machine.
// It sees no socket, clock, thread or logger. Serving, baking and replaying all drive this class.
class Room {
 public:
  explicit Room(const RoomSettings& settings);

  // Takes effect in the next step. A refused command changes nothing.
  Result<> apply(const Command& command);

  // Runs one tick: movers, then cameras, then the cameras that watch cameras. Ticks must rise. If
  // some are skipped, room time jumps with them and every camera cuts.
  void step(Tick tick);

  [[nodiscard]] const RoomSettings& settings() const { return settings_; }
  [[nodiscard]] const Cameras& cameras() const { return cameras_; }
  [[nodiscard]] const Targets& targets() const { return targets_; }
  [[nodiscard]] const Events& events() const { return events_; }
  [[nodiscard]] const Scenery& scenery() const { return scenery_; }

  // The last tick that ran, and a digest of the state that it left.
  [[nodiscard]] Tick tick() const { return tick_; }
  [[nodiscard]] std::uint64_t state_hash() const { return state_hash_; }

  [[nodiscard]] Seconds time_of(Tick tick) const {
    return static_cast<double>(tick) / settings_.tick_rate;
  }

 private:
  Result<> feed(const FeedTargets& command, Seconds arrival);
  Result<> set_obstacle(const SetObstacle& command, Seconds arrival);
  // Runs a `change` that may map a source clock afresh, and keeps that clock's events with it.
  template <typename Change>
  Result<> on_clock(const std::string& name, const Change& change);
  Result<> add_event(const AddEvent& command, Seconds arrival);

  RoomSettings settings_;
  Targets targets_;
  Events events_;
  Scenery scenery_;
  Cameras cameras_;
  Tick tick_ = 0;
  std::uint64_t state_hash_ = 0;
};

}  // namespace camrig
