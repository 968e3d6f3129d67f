#include "room/room.h"

#include <algorithm>

#include "base/overloaded.h"
#include "room/checks.h"
#include "world/obstacles.h"

namespace camrig {

Result<> check_settings(const RoomSettings& settings) {
  if (settings.tick_rate < 1 || settings.tick_rate > limits::kTickRate) {
    return invalid_field("tick_rate", "must be a whole number from 1 to {}, not {}",
                         limits::kTickRate, settings.tick_rate);
  }
  return {};
}

Room::Room(const RoomSettings& settings) : settings_(settings) {}

Result<> Room::apply(const Command& command) {
  return std::visit(
      Overloaded{
          [&](const FeedTargets& targets) { return feed(targets, command.time); },
          [&](const SetTarget& set) { return targets_.set(set); },
          [&](const RemoveTarget& remove) { return targets_.remove(remove.name, command.time); },
          [&](const SetCamera& set) { return cameras_.set(set); },
          [&](const RemoveCamera& remove) { return cameras_.remove(remove.name); },
          [&](const ApplyInput& input) -> Result<> {
            CAMRIG_TRY(check_values(input));
            return input.target.empty()
                       ? cameras_.drive(input.camera, command.client, input.state, command.time)
                       : targets_.drive(input.target, command.client, input.state, command.time);
          },
          [&](const SetLevel& set) -> Result<> {
            scenery_.set_level(set.level);
            return {};
          },
          [&](const SetObstacle& set) { return set_obstacle(set, command.time); },
          [&](const RemoveObstacle& remove) {
            return scenery_.obstacles().remove(remove.name, command.time);
          },
          [&](const AddEvent& add) { return add_event(add, command.time); },
          [&](const ClientLeft& /*left*/) -> Result<> {
            cameras_.leave(command.client);
            targets_.leave(command.client);
            return {};
          },
      },
      command.action);
}

template <typename Change>
Result<> Room::on_clock(const std::string& name, const Change& change) {
  const SourceClock* clock = targets_.clock(name);
  const std::uint32_t epoch = clock != nullptr ? clock->epoch() : 0;
  CAMRIG_TRY(change());
  clock = targets_.clock(name);
  if (clock != nullptr && clock->epoch() != epoch) {
    events_.remap(name, *clock);
  }
  return {};
}

Result<> Room::feed(const FeedTargets& command, Seconds arrival) {
  CAMRIG_TRY(check_values(command));
  return on_clock(command.clock, [&] { return targets_.feed(command, arrival); });
}

Result<> Room::set_obstacle(const SetObstacle& command, Seconds arrival) {
  CAMRIG_TRY(check_values(command));
  CAMRIG_TRY(scenery_.obstacles().check_room_for(command.obstacle.name));
  return on_clock(command.clock, [&] {
    return targets_.stamp(command.clock, command.time, arrival).map([&](const Sample& when) {
      scenery_.obstacles().set(command.obstacle, when.time, when.mapping);
    });
  });
}

Result<> Room::add_event(const AddEvent& command, Seconds arrival) {
  CAMRIG_TRY(check_values(command));
  Event event = command.event;
  event.time = arrival;
  event.stamp = command.time ? std::optional(EventStamp{command.clock, *command.time, arrival})
                             : std::nullopt;
  return events_.admit(std::move(event), targets_.clock(command.clock));
}

void Room::step(Tick tick) {
  const bool skipped = tick > tick_ + 1;
  tick_ = tick;
  const Seconds now = time_of(tick);
  const Seconds dt = time_of(1);

  // A playhead that is being slewed, or a change of settings, reads a little further back.
  constexpr Seconds kSpare = 2;
  const Seconds history = std::max(limits::kHistorySeconds, cameras_.longest_lag() + kSpare);
  targets_.step(now, dt, now - history, cameras_, scenery_);
  scenery_.obstacles().forget_before(now - history);
  events_.forget_before(now - history);

  StateHash hash;
  hash.add(events_, scenery_);
  hash.add(tick, targets_);
  cameras_.step({targets_.tracks(), events_, scenery_, cameras_, now, dt, skipped,
                 targets_.shared_clock_lead()},
                hash);
  state_hash_ = hash.value();
}

}  // namespace camrig
