#include "service/rooms.h"

#include <algorithm>
#include <cmath>

#include <spdlog/spdlog.h>

namespace camrig {

std::shared_ptr<Show> Rooms::make_live_show(const std::string& name, const RoomSettings& settings,
                                            Script script) const {
  return std::make_shared<LiveShow>(
      name, settings, make_journal_ ? make_journal_(name, settings) : nullptr, std::move(script));
}

Result<> Rooms::claim(const std::string& name) {
  CAMRIG_TRY(check_name("room", name));
  if (!directory().open(name, limits_.rooms)) {
    return over_limit("rooms", "the server is at its limit of {} rooms", limits_.rooms);
  }
  return {};
}

ServedRoom& Rooms::open(const std::string& name, const std::shared_ptr<Show>& show,
                        const SpectatorRules& spectators, Seconds now) {
  spdlog::debug("room {} opens at {} Hz", quote(name), show->world().settings().tick_rate);
  if (const Result<Journal*> journal = show->journal()) {
    (*journal)->opened(spectators.delay);
  }
  return rooms_.try_emplace(name, name, show, spectators, limits_, now).first->second;
}

// A live room that has no scene.
ServedRoom& Rooms::open_unstaged(const std::string& name, const RoomSettings& settings,
                                 Seconds now) {
  SpectatorRules spectators = usual_spectators_;
  if (const auto resumed = resumed_delays_.find(name); resumed != resumed_delays_.end()) {
    spectators.delay = resumed->second;
  }
  return open(name, make_live_show(name, settings, {}), spectators, now);
}

Result<ServedRoom*> Rooms::open_for_good(const std::string& name, const std::string& alias,
                                         const std::shared_ptr<Show>& show,
                                         const SpectatorRules& spectators, Seconds now) {
  CAMRIG_TRY(claim(name));
  ServedRoom& room = open(name, show, spectators, now);
  room.hold();
  directory().set_alias(name, alias);
  return &room;
}

Result<> Rooms::resume(const std::string& name, const RoomSettings& settings,
                       Seconds spectator_delay, const Resumption& resumption, Seconds now) {
  if (spectator_delay > 0) {
    resumed_delays_[name] = spectator_delay;
  }
  if (!resumption.room) {
    dormant_[name] = {settings.tick_rate, resumption, now};
    return {};
  }
  CAMRIG_TRY(claim(name));
  open_unstaged(name, settings, now).resume(resumption, now);
  return {};
}

ServedRoom& Rooms::open_live(const std::string& name, std::optional<std::uint32_t> tick_rate,
                             RoomSettings settings, Seconds now) {
  auto found = dormant_.extract(name);
  if (!found || (tick_rate && *tick_rate != found.mapped().tick_rate)) {
    return open_unstaged(name, settings, now);
  }
  auto& [rate, resumption, since] = found.mapped();
  settings.tick_rate = rate;
  resumption.time += now - since;
  resumption.first_tick =
      std::max(resumption.first_tick, static_cast<Tick>(std::ceil(resumption.time * rate)));
  ServedRoom& room = open_unstaged(name, settings, now);
  room.resume(resumption, now);
  return room;
}

Result<ServedRoom*> Rooms::join(const std::string& name, std::optional<std::uint32_t> tick_rate,
                                Seconds now) {
  CAMRIG_TRY(check_name("room", name));
  RoomSettings settings = usual_;
  settings.history = std::min(settings.history, limits_.history);
  settings.tick_rate = tick_rate.value_or(settings.tick_rate);
  CAMRIG_TRY(check_settings(settings));

  const auto found = rooms_.find(directory().resolve(name));
  if (found == rooms_.end()) {
    CAMRIG_TRY(claim(name));
  }
  ServedRoom& room =
      found != rooms_.end() ? found->second : open_live(name, tick_rate, settings, now);
  if (const std::uint32_t rate = room.world().settings().tick_rate;
      tick_rate && rate != *tick_rate) {
    return Failure(Error{ErrorCode::FailedPrecondition,
                         fmt::format("tick_rate of room {} is already {}", quote(name), rate),
                         "tick_rate"});
  }
  room.hold();
  return &room;
}

void Rooms::leave(ServedRoom& room) {
  room.release();
  if (room.is_abandoned()) {
    spdlog::debug("room {} closes", quote(room.name()));
    directory().close(room.name());
    rooms_.erase(rooms_.find(room.name()));
  }
}

std::size_t Rooms::own_cameras() const {
  std::size_t count = 0;
  for (const auto& [name, room] : rooms_) {
    count += room.gallery().own_cameras();
  }
  return count;
}

void Rooms::advance(Seconds now, const Outlets& outlets) {
  for (auto& [name, room] : rooms_) {
    room.advance(now, outlets);
  }
}

void Rooms::close_journals() {
  for (auto& [name, room] : rooms_) {
    room.show().close_journal();
  }
}

std::vector<std::shared_ptr<const Level>> Rooms::take_old_levels() {
  std::vector<std::shared_ptr<const Level>> levels;
  for (auto& [name, room] : rooms_) {
    std::ranges::move(room.gallery().take_old_levels(), std::back_inserter(levels));
  }
  return levels;
}

Seconds Rooms::next_deadline() const {
  Seconds soonest = kUnlimited;
  for (const auto& [name, room] : rooms_) {
    soonest = std::min(soonest, room.next_deadline());
  }
  return soonest;
}

}  // namespace camrig
