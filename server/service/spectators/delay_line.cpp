#include "service/spectators/delay_line.h"

#include <cmath>

#include "base/overloaded.h"
#include "world/mesh_parts.h"

namespace camrig {
namespace {

Tick whole_ticks_in(Seconds delay, std::uint32_t tick_rate) {
  constexpr double kRounding = 1e-9;  // 0.1 s at 30 Hz is 3 ticks.
  return static_cast<Tick>(std::ceil((delay * tick_rate) - kRounding));
}

std::size_t held_bytes_of(const Params& params);

std::size_t held_bytes_of(const Value& value) {
  std::size_t bytes = sizeof(Value);
  if (const auto* text = value.as<std::string>()) {
    bytes += text->size();
  } else if (const auto* table = value.as<Value::Table>()) {
    bytes += held_bytes_of(*table);
  } else if (const auto* list = value.as<Value::List>()) {
    for (const Value& item : *list) {
      bytes += held_bytes_of(item);
    }
  }
  return bytes;
}

std::size_t held_bytes_of(const Params& params) {
  constexpr std::size_t kNodeBytes = 64;
  std::size_t bytes = 0;
  for (const auto& [name, value] : params) {
    bytes += kNodeBytes + held_bytes_of(value);
  }
  return bytes;
}

std::size_t held_bytes_of(const std::vector<TargetUpdate>& updates) {
  std::size_t bytes = updates.size() * sizeof(TargetUpdate);
  for (const TargetUpdate& update : updates) {
    bytes += update.name.size();
  }
  return bytes;
}

std::size_t held_bytes_of(const Action& action) {
  const Overloaded contents{
      [](const FeedTargets& feed) { return held_bytes_of(feed.updates); },
      [](const SetTarget& set) { return held_bytes_of(set.params); },
      [](const SetCamera& set) { return held_bytes_of(set.params); },
      [](const SetLevel& set) { return set.level ? bytes_of(set.level->mesh()) : 0; },
      [](const auto& /*of_a_few_names*/) { return 2 * limits::kNameBytes; },
  };
  return sizeof(Command) + std::visit(contents, action);
}

bool is_held(const Action& action) {
  return !is_for_camera(action) || std::holds_alternative<SetCamera>(action) ||
         std::holds_alternative<RemoveCamera>(action);
}

}  // namespace

DelayLine::DelayLine(const Room& live, Seconds delay, std::shared_ptr<Room> past)
    : room_(live.settings()),
      ticks_(whole_ticks_in(delay, live.settings().tick_rate)),
      horizon_(-room_.time_of(ticks_)) {
  if (live.tick() > 0) {
    const Seconds time = live.time_of(live.tick());
    std::string saved = live.save_world();
    hold({time, saved.size(), SavedWorld{std::move(saved), std::move(past)}});
    push({.action = SetLevel{live.scenery().level()}, .time = time});
  }
}

Result<> DelayLine::check_room_for(const Action& action, std::size_t most_bytes) const {
  if (is_held(action) && !std::holds_alternative<ClientLeft>(action) &&
      held_bytes_ + held_bytes_of(action) > most_bytes) {
    return over_limit("spectator_backlog_bytes",
                      "what the room holds back from spectators for {:g} s is at its limit of {} "
                      "bytes; send less, or shorten the delay",
                      delay(), most_bytes);
  }
  return {};
}

void DelayLine::push(const Command& command) {
  if (is_held(command.action)) {
    hold({command.time, held_bytes_of(command.action), command});
  }
}

void DelayLine::hold(Entry entry) {
  held_bytes_ += entry.bytes;
  held_.push_back(std::move(entry));
}

std::size_t DelayLine::follow(const Room& live) {
  Step newest{live.tick(), std::exchange(spare_, {})};
  live.write_imprint(newest.imprint);
  hold({live.time_of(live.tick()), sizeof(Entry) + held_bytes_of(newest.imprint.moved),
        std::move(newest)});

  horizon_ = live.tick() >= ticks_ ? live.time_of(live.tick() - ticks_)
                                   : -live.time_of(ticks_ - live.tick());
  const Overloaded take{
      [&](const Command& command) { release(command); },
      [&](Step& step) {
        room_.retrace(step.tick, step.imprint);
        spare_ = std::move(step.imprint);
      },
      [&](const SavedWorld& saved) { release(saved); },
  };
  for (; !held_.empty() && held_.front().time <= horizon_; held_.pop_front()) {
    std::visit(take, held_.front().what);
    held_bytes_ -= held_.front().bytes;
  }
  return room_.targets().tracks().all().size();
}

// Loading comes last, since that tells the cameras that read the room that it has changed.
void DelayLine::release(const SavedWorld& saved) {
  if (saved.past) {
    room_ = std::move(*saved.past);
    std::ignore = room_.load_cameras(save_state(Cameras()));
  }
  std::ignore = room_.load_world(saved.bytes);
}

// The live room accepted it in this same state.
void DelayLine::release(const Command& command) {
  if (std::holds_alternative<SetLevel>(command.action) && room_.scenery().level()) {
    old_levels_.push_back(room_.scenery().level());
  }
  std::ignore = is_for_camera(command.action) ? room_.apply_to_cameras(command, listed_)
                                              : room_.apply_to_world(command);
}

}  // namespace camrig
