#include "service/rooms.h"

#include <algorithm>
#include <cmath>

#include <spdlog/spdlog.h>

#include "service/quota.h"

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
                        const SpectatorRules& spectators, const Resumption* resumption,
                        Seconds now) {
  spdlog::debug("room {} opens at {} Hz", quote(name), show->world().settings().tick_rate);
  if (const Result<Journal*> journal = show->journal()) {
    (*journal)->opened(spectators.delay);
  }
  ServedRoom& room = rooms_.try_emplace(name, name, show, spectators, limits_, now).first->second;
  if (resumption != nullptr) {
    room.resume(*resumption, now);
  }
  schedule_.add(room);
  return room;
}

// A live room that has no scene.
ServedRoom& Rooms::open_unstaged(const std::string& name, const RoomSettings& settings,
                                 const Resumption* resumption, Seconds now) {
  SpectatorRules spectators = usual_spectators_;
  if (const auto resumed = resumed_delays_.find(name); resumed != resumed_delays_.end()) {
    spectators.delay = resumed->second;
  }
  return open(name, make_live_show(name, settings, {}), spectators, resumption, now);
}

Result<> Rooms::open_starting(StartingRoom starting, Seconds now) {
  CAMRIG_TRY(check_settings(starting.settings));
  const Resumption* resumption = starting.resumption ? &*starting.resumption : nullptr;
  if (resumption != nullptr && !starting.stays_open && starting.name != kMainRoom) {
    return bring_back(starting, *resumption, now);
  }
  if (!starting.show) {
    CAMRIG_TRY(check_history(starting.name, starting.settings, limits_));
    starting.show = make_live_show(starting.name, starting.settings, std::move(starting.script));
  }
  CAMRIG_TRY(claim(starting.name));
  ServedRoom& room = open(starting.name, starting.show, starting.spectators, resumption, now);
  room.hold();
  directory().set_alias(starting.name, starting.alias);
  for (Action& action : starting.actions) {
    CAMRIG_TRY(room.apply(std::move(action), 0, now));
  }
  return {};
}

Result<ServedRoom*> Rooms::open_relayed(const std::string& name, const std::shared_ptr<Show>& show,
                                        Seconds now) {
  CAMRIG_TRY(claim(name));
  ServedRoom& room = open(name, show, {}, nullptr, now);
  room.hold();
  return &room;
}

Result<> Rooms::bring_back(const StartingRoom& starting, const Resumption& resumption,
                           Seconds now) {
  if (starting.spectators.delay > 0) {
    resumed_delays_[starting.name] = starting.spectators.delay;
  }
  if (!resumption.room) {
    dormant_[starting.name] = {starting.settings.tick_rate, resumption, now};
    return {};
  }
  CAMRIG_TRY(claim(starting.name));
  open_unstaged(starting.name, starting.settings, &resumption, now);
  return {};
}

ServedRoom& Rooms::open_live(const std::string& name, std::optional<std::uint32_t> tick_rate,
                             RoomSettings settings, Seconds now) {
  auto found = dormant_.extract(name);
  if (!found || (tick_rate && *tick_rate != found.mapped().tick_rate)) {
    return open_unstaged(name, settings, nullptr, now);
  }
  auto& [rate, resumption, since] = found.mapped();
  settings.tick_rate = rate;
  resumption.time += now - since;
  resumption.first_tick =
      std::max(resumption.first_tick, static_cast<Tick>(std::ceil(resumption.time * rate)));
  return open_unstaged(name, settings, &resumption, now);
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
    schedule_.remove(room);
    rooms_.erase(rooms_.find(room.name()));
  }
}

std::size_t Rooms::post_own_cameras(std::size_t wanted) {
  std::size_t count = wanted;
  for (const auto& [name, room] : rooms_) {
    count += room.gallery().own_cameras();
  }
  return station_.commons->own_cameras().total_with(station_.thread, count);
}

std::vector<std::shared_ptr<const Level>> Rooms::advance(Seconds now, const Outlets& outlets) {
  std::vector<std::shared_ptr<const Level>> old_levels;
  for (ServedRoom* room : schedule_.take_due(now)) {
    room->advance(now, outlets);
    schedule_.add(*room);
    std::ranges::move(room->gallery().take_old_levels(), std::back_inserter(old_levels));
  }
  return old_levels;
}

void Rooms::close_journals() {
  for (auto& [name, room] : rooms_) {
    room.show().close_journal();
  }
}

}  // namespace camrig
