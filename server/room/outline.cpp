#include "room/outline.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "world/obstacles.h"

namespace camrig {
namespace {

void outline_targets(const Targets& targets, Seconds now, std::vector<Command>& outline) {
  // A new clock maps its first stamp to the time of arrival.
  for (const auto& [name, clock] : targets.clocks()) {
    const Seconds heard = clock.last_heard();
    outline.push_back({FeedTargets{.clock = name, .time = clock.to_source(heard)}, 0, heard});
  }
  for (const auto& [name, track] : targets.tracks().all()) {
    if (!track.removed()) {
      const Sample& sample = track.newest();
      const TargetUpdate update{name, sample.position, sample.orientation, false,
                                track.interest_at(sample.time)};
      outline.push_back({FeedTargets{.updates = {update}}, 0, sample.time});
    }
  }
  for (const auto& [name, target] : targets.movers()) {
    outline.push_back(
        {SetTarget{name, std::string(target.type().kind.name), target.params()}, 0, now});
  }
}

void outline_cameras(const Cameras& cameras, Seconds now, std::vector<Command>& outline) {
  std::vector<Command> takes;
  for (const auto& camera : cameras.all()) {
    SetCamera set{camera->name(), std::string(camera->type().kind.name), camera->params()};
    // Only a camera that exists can be taken.
    if (const auto take = set.params.extract("take")) {
      const auto* taken = take.mapped().as<std::string>();
      if (taken != nullptr && cameras.find(*taken) != nullptr) {
        takes.push_back({SetCamera{.name = set.name, .params = {{"take", *taken}}}, 0, now});
      }
    }
    outline.push_back({std::move(set), 0, now});
  }
  outline.insert(outline.end(), takes.begin(), takes.end());
}

void outline_replays(const Room& room, Seconds now, std::vector<Command>& outline) {
  for (const auto& camera : room.cameras().all()) {
    if (const InstantReplay* replay = camera->replay()) {
      const Cue cue = replay->resumption(camera->lag(), room.time_of(1));
      outline.push_back(
          {SetPlayhead{.camera = camera->name(),
                       .back = std::min(cue.back.value_or(0), room.settings().history),
                       .speed = cue.speed,
                       .duration = cue.duration},
           0, now});
    }
  }
}

struct OutlinedNames {
  std::set<std::string_view> targets;
  std::set<std::string_view> movers;
  std::set<std::string_view> obstacles;
};

OutlinedNames names_in(const std::vector<Command>& outline) {
  OutlinedNames names;
  for (const Command& command : outline) {
    if (const auto* feed = std::get_if<FeedTargets>(&command.action)) {
      for (const TargetUpdate& update : feed->updates) {
        names.targets.insert(update.name);
      }
    } else if (const auto* target = std::get_if<SetTarget>(&command.action)) {
      names.movers.insert(target->name);
    } else if (const auto* set = std::get_if<SetObstacle>(&command.action)) {
      names.obstacles.insert(set->obstacle.name);
    }
  }
  return names;
}

bool has_event(const Room& room, const Event& event, Seconds time) {
  constexpr Seconds kSameTime = 0.1;  // Its clock may have been slewed since.
  return std::ranges::any_of(room.events().between(time - kSameTime, time + kSameTime),
                             [&](const Event& held) {
                               return held.kind == event.kind && held.subject == event.subject &&
                                      held.other == event.other;
                             });
}

}  // namespace

std::vector<Command> world_changes_towards(std::vector<Command> outline, const Room& room) {
  const Seconds now = room.time_of(room.tick());
  const OutlinedNames names = names_in(outline);
  std::vector<Command> changes;
  for (const auto& [name, track] : room.targets().tracks().all()) {
    const bool lost_mover = room.targets().movers().contains(name) && !names.movers.contains(name);
    if (!track.removed() && (lost_mover || !names.targets.contains(name))) {
      changes.push_back({RemoveTarget{name}, 0, now});
    }
  }
  for (const auto& [name, history] : room.scenery().obstacles().all()) {
    if (!history.removed() && !names.obstacles.contains(name)) {
      changes.push_back({RemoveObstacle{name}, 0, now});
    }
  }
  std::erase_if(outline, [&](const Command& command) {
    const auto* add = std::get_if<AddEvent>(&command.action);
    return add != nullptr && has_event(room, add->event, command.time);
  });
  std::ranges::move(outline, std::back_inserter(changes));
  return changes;
}

std::vector<Command> outline_of(const Room& room) {
  const Seconds now = room.time_of(room.tick());
  std::vector<Command> outline;
  outline_targets(room.targets(), now, outline);
  for (const auto& [name, history] : room.scenery().obstacles().all()) {
    if (!history.removed()) {
      outline.push_back({SetObstacle{history.last_set()}, 0, now});
    }
  }
  for (const Event& event : room.events().between(now, kUnlimited)) {
    outline.push_back({AddEvent{event}, 0, event.time});
  }
  outline_cameras(room.cameras(), now, outline);
  outline_replays(room, now, outline);
  return outline;
}

}  // namespace camrig
