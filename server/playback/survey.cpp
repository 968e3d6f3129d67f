#include "playback/survey.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "playback/tick_poses.h"

namespace camrig {
namespace {

class Surveyor {
 public:
  explicit Surveyor(LogPlayer& player) : player_(player) {}

  // The tick that the player has just run.
  Result<> add_tick() {
    const Tick tick = player_.room().tick();
    const bool follows_on = has_ticks_ && tick == survey_.span.last + 1;
    if (!std::exchange(has_ticks_, true)) {
      survey_.span.first = tick;
    } else if (!follows_on) {
      survey_.gaps.push_back({survey_.span.last, tick});
    }
    survey_.span.last = tick;
    add_names(follows_on);
    add_events();
    CAMRIG_TRY(add_poses());
    return check_limits();
  }

  [[nodiscard]] bool has_ticks() const { return has_ticks_; }

  Survey finish() && {
    const Room& room = player_.room();
    std::erase_if(survey_.events, [&](const Event& event) {
      // One that came before the first tick was run belongs to that tick.
      return event.time <= room.time_of(survey_.span.first) - room.time_of(1) ||
             event.time > room.time_of(survey_.span.last);
    });
    return std::move(survey_);
  }

 private:
  void add_names(bool follows_on) {
    if (!follows_on) {
      for (const auto& camera : player_.cameras().all()) {
        survey_.cameras.insert(camera->name());
      }
    }
    for (const Command& command : player_.commands()) {
      if (const auto* set = std::get_if<SetCamera>(&command.action)) {
        survey_.cameras.insert(set->name);
      }
    }
  }

  // An event can come late or early, and moves when its clock is mapped afresh. So the part of the
  // list that the room still holds is made to agree with the room whenever that changes.
  void add_events() {
    const Room& room = player_.room();
    StateHash hash;
    hash.add(room.events());
    if (std::exchange(events_hash_, hash.value()) == hash.value() || survey_.has_more_events) {
      return;
    }
    std::vector<Event>& events = survey_.events;
    const Seconds from = room.time_of(room.tick()) - room.settings().history - 1;
    const std::span<const Event> held = room.events().between(from, kUnlimited);
    const auto [stale, fresh] = std::ranges::mismatch(
        std::ranges::upper_bound(events, from, {}, &Event::time), events.end(), held.begin(),
        held.end(), {}, &Event::time, &Event::time);
    events.erase(stale, events.end());
    const auto count =
        std::min<std::ptrdiff_t>(held.end() - fresh, limits::kTimelineKept - events.size());
    events.insert(events.end(), fresh, fresh + count);
    survey_.has_more_events = fresh + count != held.end();
  }

  Result<> add_poses() {
    CAMRIG_TRY(read_tick_poses(player_, poses_));
    for (const auto& [camera, pose] : poses_) {
      survey_.cameras.insert(camera);
      survey_.cuts.note(camera, pose);
    }
    survey_.lacks_poses = survey_.lacks_poses || !player_.has_recorded_poses();
    return {};
  }

  [[nodiscard]] Result<> check_limits() const {
    if (survey_.cameras.size() > limits::kTimelineKept || survey_.gaps.size() > limits::kLogGaps) {
      return fail(
          ErrorCode::ResourceExhausted,
          "it is over the limit of {} cameras or {} gaps by {:.0f} s; play a shorter stretch",
          limits::kTimelineKept, limits::kLogGaps, player_.room().time_of(survey_.span.last));
    }
    return {};
  }

  LogPlayer& player_;
  Survey survey_;
  bool has_ticks_ = false;
  std::uint64_t events_hash_ = 0;
  TickPoses poses_;
};

}  // namespace

Result<Survey> survey_log(LogPlayer& player, RerunScope scope, LogSpan stretch) {
  Surveyor surveyor(player);
  Result<bool> ran = player.seek(stretch.first);
  for (; ran && *ran && player.room().tick() <= stretch.last; ran = player.advance()) {
    if (scope == RerunScope::World && !player.has_recorded_poses()) {
      return Survey{.lacks_poses = true};
    }
    CAMRIG_TRY(surveyor.add_tick());
  }
  CAMRIG_TRY(ran);
  if (!surveyor.has_ticks()) {
    return fail(ErrorCode::NotFound, "nothing was recorded in that stretch, which lies in a gap");
  }
  Survey survey = std::move(surveyor).finish();
  survey.cut_short = !*ran && player.cut_short();
  return survey;
}

}  // namespace camrig
