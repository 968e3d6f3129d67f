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
  Seconds history = 60;  // How far back a playhead can be sent.
};

Result<> check_settings(const RoomSettings& settings);

// Whether it changes a camera and nothing else.
bool is_for_camera(const Action& action);

// What a tick's movers and cameras did to the world. With this and the tick's commands, the world
// can be made again without running either.
struct Imprint {
  std::vector<TargetUpdate> moved;
  Seconds history = 0;  // How much the room kept.
};

// One independent world. It is pure: the same commands and ticks give the same bits on any machine.
// It sees no socket, clock, thread or logger. Serving, baking and replaying all drive this class.
class Room {
 public:
  explicit Room(const RoomSettings& settings);

  // Takes effect in the next step. A refused command changes nothing.
  Result<> apply(const Command& command);
  // Its two halves. Each passes over what is for the other. `cameras` need not be the room's own.
  Result<> apply_to_world(const Command& command);
  Result<> apply_to_cameras(const Command& command, Cameras& cameras) const;

  // Runs one tick: movers, then cameras, then the cameras that watch cameras. Ticks must rise. If
  // some are skipped, room time jumps with them and every camera cuts.
  void step(Tick tick);
  // The same, with `imprint` in place of the movers. Its values must be sound.
  void retrace(Tick tick, const Imprint& imprint);
  // Of the last `step`. It reuses the memory of `out`.
  void write_imprint(Imprint& out) const;

  // A checkpoint is taken just after a step, in two parts. The world's has only the newest of each
  // history, and not the level. Loading it leaves older history in place, so a room that has
  // retraced the ticks before a checkpoint is made whole by it. A failure clears the room.
  [[nodiscard]] std::string save_world() const;
  [[nodiscard]] std::string save_cameras() const { return save_state(cameras_); }
  Result<> load_world(std::string_view saved);
  Result<> load_cameras(std::string_view saved);
  // Makes it as new. Cameras of others' that read it may carry on.
  void clear();

  // It is told how each camera comes by its pose, from now on. Null for none.
  void set_witness(Witness* witness) { witness_ = witness; }

  // The room after its last tick, for cameras that are not its own.
  [[nodiscard]] Surroundings surroundings(const CameraIndex& cameras) const;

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
  Result<> set_playhead(const SetPlayhead& command, Cameras& cameras) const;
  Result<> set_obstacle(const SetObstacle& command, Seconds arrival);
  // Runs a `change` that may map a source clock afresh, and keeps that clock's events with it.
  template <typename Change>
  Result<> on_clock(const std::string& name, const Change& change);
  Result<> add_event(const AddEvent& command, Seconds arrival);

  void begin_step(Tick tick, Seconds history);
  void end_step();
  void keep_world(Archive& archive);

  RoomSettings settings_;
  Targets targets_;
  Events events_;
  Scenery scenery_;
  Cameras cameras_;
  Tick tick_ = 0;
  bool skipped_ = false;  // Ticks were left out before the last.
  Seconds history_ = 0;
  std::uint64_t state_hash_ = 0;
  Witness* witness_ = nullptr;
};

}  // namespace camrig
