#include "service/rooms.h"

#include <algorithm>

#include <spdlog/spdlog.h>

namespace camrig {

Result<LiveRoom*> Rooms::join(const std::string& name, std::optional<std::uint32_t> tick_rate,
                              Seconds now) {
  CAMRIG_TRY(check_name("room", name));
  RoomSettings settings;
  settings.tick_rate = tick_rate.value_or(settings.tick_rate);
  CAMRIG_TRY(check_settings(settings));

  auto found = rooms_.find(name);
  if (found == rooms_.end()) {
    if (rooms_.size() >= limits::kRooms) {
      return fail(ErrorCode::ResourceExhausted, "the server is at its limit of {} rooms",
                  limits::kRooms);
    }
    spdlog::debug("room {} opens at {} Hz", quote(name), settings.tick_rate);
    found = rooms_
                .try_emplace(name, name, settings,
                             make_journal_ ? make_journal_(name, settings) : nullptr, now)
                .first;
  }
  LiveRoom& room = found->second;
  if (const std::uint32_t rate = room.room().settings().tick_rate;
      tick_rate && rate != *tick_rate) {
    return Failure(Error{ErrorCode::FailedPrecondition,
                         fmt::format("tick_rate of room {} is already {}", quote(name), rate),
                         "tick_rate"});
  }
  room.hold();
  return &room;
}

void Rooms::leave(LiveRoom& room) {
  room.release();
  if (room.is_abandoned()) {
    spdlog::debug("room {} closes", quote(room.name()));
    rooms_.erase(rooms_.find(room.name()));
  }
}

void Rooms::advance(Seconds now, DatagramSender& udp) {
  for (auto& [name, room] : rooms_) {
    room.advance(now, udp);
  }
}

Seconds Rooms::next_deadline() const {
  Seconds soonest = kUnlimited;
  for (const auto& [name, room] : rooms_) {
    soonest = std::min(soonest, room.next_deadline());
  }
  return soonest;
}

}  // namespace camrig
