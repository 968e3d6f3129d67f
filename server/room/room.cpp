#include "room/room.h"

#include <algorithm>

#include "base/overloaded.h"
#include "room/checks.h"
#include "room/cues.h"
#include "world/obstacles.h"

namespace camrig {

Result<> check_settings(const RoomSettings& settings) {
  if (settings.tick_rate < 1 || settings.tick_rate > limits::kTickRate) {
    return invalid_field("tick_rate", "must be a whole number from 1 to {}, not {}",
                         limits::kTickRate, settings.tick_rate);
  }
  if (!(settings.history >= 0 && settings.history <= limits::kHistorySeconds)) {
    return invalid_field("history", "must be from 0 to {:g} s, not {:g}", limits::kHistorySeconds,
                         settings.history);
  }
  return {};
}

Room::Room(const RoomSettings& settings) : settings_(settings) {}

bool is_for_camera(const Action& action) {
  const auto* input = std::get_if<ApplyInput>(&action);
  return std::holds_alternative<SetCamera>(action) ||
         std::holds_alternative<RemoveCamera>(action) ||
         std::holds_alternative<SetPlayhead>(action) || (input != nullptr && input->target.empty());
}

Result<> Room::apply(const Command& command) {
  CAMRIG_TRY(apply_to_world(command));
  return apply_to_cameras(command, cameras_);
}

Result<> Room::apply_to_cameras(const Command& command, Cameras& cameras) const {
  return std::visit(Overloaded{
                        [&](const SetCamera& set) { return cameras.set(set); },
                        [&](const RemoveCamera& remove) { return cameras.remove(remove.name); },
                        [&](const SetPlayhead& set) { return set_playhead(set, cameras); },
                        [&](const ApplyInput& input) -> Result<> {
                          CAMRIG_TRY(check_values(input));
                          return input.target.empty() ? cameras.drive(input.camera, command.client,
                                                                      input.state, command.time)
                                                      : Result<>();
                        },
                        [&](const ClientLeft& /*left*/) -> Result<> {
                          cameras.leave(command.client);
                          return {};
                        },
                        [](const auto& /*for_the_world*/) { return Result<>(); },
                    },
                    command.action);
}

Result<> Room::apply_to_world(const Command& command) {
  return std::visit(
      Overloaded{
          [&](const FeedTargets& targets) { return feed(targets, command.time); },
          [&](const SetTarget& set) { return targets_.set(set); },
          [&](const RemoveTarget& remove) { return targets_.remove(remove.name, command.time); },
          [&](const ApplyInput& input) -> Result<> {
            CAMRIG_TRY(check_values(input));
            return input.target.empty()
                       ? Result<>()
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
            targets_.leave(command.client);
            return {};
          },
          [](const auto& /*for_a_camera*/) { return Result<>(); },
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

Result<> Room::set_playhead(const SetPlayhead& command, Cameras& cameras) const {
  CAMRIG_TRY(check_values(command));
  const Camera* camera = cameras.find(command.camera);
  if (camera == nullptr) {
    return cameras.not_found(command.camera);
  }
  return cue_for(command, *camera, *this).map([&](const Cue& cue) {
    cameras.cue(command.camera, cue);
  });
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
  // A playhead that is being slewed, or a change of settings, reads a little further back.
  constexpr Seconds kSpare = 2;
  begin_step(tick, std::max(settings_.history, cameras_.longest_lag()) + kSpare);
  targets_.step(time_of(tick), time_of(1), time_of(tick) - history_, cameras_, scenery_);
  end_step();
}

void Room::retrace(Tick tick, const Imprint& imprint) {
  begin_step(tick, imprint.history);
  targets_.retrace(time_of(tick), time_of(tick) - history_, imprint.moved);
  end_step();
}

void Room::begin_step(Tick tick, Seconds history) {
  skipped_ = tick > tick_ + 1;
  tick_ = tick;
  history_ = history;
}

void Room::end_step() {
  scenery_.obstacles().forget_before(time_of(tick_) - history_);
  events_.forget_before(time_of(tick_) - history_);

  StateHash hash;
  hash.add(events_, scenery_, tick_, targets_);
  Surroundings room = surroundings(cameras_);
  room.witness = witness_;
  cameras_.step(room, hash);
  state_hash_ = hash.value();
}

Surroundings Room::surroundings(const CameraIndex& cameras) const {
  return {.tracks = targets_.tracks(),
          .events = events_,
          .scenery = scenery_,
          .cameras = cameras,
          .now = time_of(tick_),
          .dt = time_of(1),
          .present = {time_of(tick_), time_of(1), skipped_},
          .history = settings_.history,
          .shared_clock_lead = targets_.shared_clock_lead()};
}

void Room::write_imprint(Imprint& out) const {
  out.history = history_;
  out.moved.resize(targets_.movers().size());
  for (auto update = out.moved.begin(); const auto& [name, target] : targets_.movers()) {
    const Sample& sample = target.sample();
    *update++ = {name, sample.position, sample.orientation, sample.teleport, target.interest()};
  }
}

void Room::keep_world(Archive& archive) {
  archive.keep(tick_, skipped_, history_, state_hash_, targets_, scenery_.obstacles());
  events_.keep_after(time_of(tick_) - kCheckpointedHistory, archive);
}

std::string Room::save_world() const {
  Archive archive;
  const_cast<Room&>(*this).keep_world(archive);  // Saving changes nothing.
  return std::move(archive).bytes();
}

Result<> Room::load_world(std::string_view saved) {
  Archive archive(saved);
  keep_world(archive);
  if (!archive.has_loaded_all()) {
    clear();
    return invalid("its state of the world is malformed");
  }
  return {};
}

Result<> Room::load_cameras(std::string_view saved) {
  if (!load_state(saved, cameras_)) {
    clear();
    return invalid("its state of the cameras is malformed");
  }
  return {};
}

void Room::clear() {
  // Loading, unlike assigning, tells the readers of the tracks that they have changed.
  const std::string blank = Room(settings_).save_world();
  Archive archive(blank);
  keep_world(archive);
  events_ = {};
  scenery_ = {};
  cameras_ = {};
}

}  // namespace camrig
