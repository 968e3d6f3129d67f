#include "playback/resumed_rooms.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <spdlog/spdlog.h>

#include "base/text.h"
#include "replay/resume.h"

namespace camrig {
namespace {

void resume_into(StartingRoom& room, LoggedRoom logged) {
  room.settings.tick_rate = logged.settings.tick_rate;
  if (room.spectators.delay == 0 && logged.spectator_delay > 0) {
    room.spectators.delay = logged.spectator_delay;
    spdlog::info(
        "room {} keeps its log's spectator delay of {:g} s, unless --spectator-delay is given",
        quote(room.name), logged.spectator_delay);
  }
  Resumption& resumption = room.resumption.emplace(std::move(logged.resumption));
  const auto rebuilt = rebuild_room(*resumption.past, room.settings);
  if (!rebuilt) {
    spdlog::warn("cannot resume room {}: {}", quote(room.name), rebuilt.error().message);
    resumption.past = std::make_shared<const LogPast>(LogPast{.latest = resumption.past->latest});
    resumption.actions.clear();
    return;
  }
  resumption.room = *rebuilt;
  resumption.copy_room = [past = resumption.past, settings = room.settings] {
    return rebuild_room(*past, settings).value_or(nullptr);
  };
  if (resumption.room && !std::exchange(room.actions, {}).empty()) {
    spdlog::info(
        "room {} has what its log left in it, not what its scene or --level gives; start without "
        "--resume to apply those",
        quote(room.name));
  }
}

}  // namespace

std::vector<StartingRoom> resume_rooms(std::span<const NamedLog> logs, mcap::Nanos wall_clock,
                                       std::vector<StartingRoom> scenes,
                                       const RoomSettings& usual) {
  std::vector<StartingRoom> rooms;
  for (LoggedRoom& logged : read_logged_rooms(logs, wall_clock)) {
    StartingRoom& room = rooms.emplace_back();
    if (const auto scene = std::ranges::find(scenes, logged.name, &StartingRoom::name);
        scene != scenes.end()) {
      room = std::move(*scene);
      scenes.erase(scene);
      if (room.settings.tick_rate != logged.settings.tick_rate) {
        spdlog::warn("room {} keeps its log's tick rate of {}, not {}", quote(room.name),
                     logged.settings.tick_rate, room.settings.tick_rate);
      }
    } else {
      room.name = logged.name;
      room.settings = usual;
      room.stays_open = false;
    }
    resume_into(room, std::move(logged));
  }
  if (rooms.empty()) {
    spdlog::info("there is no log to resume from");
  }
  // These come last, since the recorder learns from the first resumed room which series it is in.
  std::ranges::move(scenes, std::back_inserter(rooms));
  return rooms;
}

}  // namespace camrig
