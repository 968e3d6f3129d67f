#include "room/cues.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace camrig {
namespace {

// The history moves on while a request is chosen and sent, so a near miss means its nearer end.
constexpr Seconds kNearMiss = 5;

// The room time at which a track shows `stamp`, found by walking from `time`.
std::optional<Seconds> find_stamp(const Track& track, Seconds stamp, Seconds time) {
  constexpr int kTries = 8;
  constexpr Seconds kCloseEnough = 1e-6;
  for (int tries = 0; tries < kTries; ++tries) {
    const std::optional<Sighting> seen = track.at(time);
    if (!seen || !seen->source_time) {
      break;
    }
    const Seconds error = stamp - *seen->source_time;
    time += error;
    if (std::abs(error) < kCloseEnough) {
      return time;
    }
  }
  return std::nullopt;
}

// A clock drifts and pauses, so its present mapping is only a guess at the past. Samples know.
Result<Seconds> room_time_of(Seconds stamp, const SetPlayhead& command, const Camera& camera,
                             const Targets& targets) {
  const SourceClock* clock = targets.clock(command.clock);
  if (clock == nullptr) {
    return fail(ErrorCode::FailedPrecondition,
                "source_time means nothing yet: no feeder has sent a time on {}; use time or back",
                command.clock.empty() ? "the shared clock" : "clock " + quote(command.clock));
  }
  const Seconds guess = clock->to_room(stamp);
  const auto find_in = [&](const Track* track) {
    return track != nullptr && track->newest().mapping == clock->mapping()
               ? find_stamp(*track, stamp, guess)
               : std::nullopt;
  };
  std::optional<Seconds> found = find_in(targets.tracks().find(camera.subject_name()));
  for (const auto& [name, track] : targets.tracks().all()) {
    found = found ? found : find_in(&track);
  }
  return found.value_or(guess);
}

}  // namespace

Result<Cue> cue_for(const SetPlayhead& command, const Camera& camera, const Room& room) {
  if (command.live) {
    return Cue::live();
  }
  const Seconds history = room.settings().history;
  if (camera.lag() >= history) {
    return fail(ErrorCode::FailedPrecondition,
                "the room keeps {:g} s of history and camera {} is {:g} s behind already, so it "
                "has nothing to replay; raise the room's history",
                history, quote(camera.name()), camera.lag());
  }
  if (command.back > history) {
    return invalid_field("back", "must be at most the room's history of {:g} s, not {:g}", history,
                         command.back.value_or(0));
  }
  Cue cue{command.time, command.back, command.speed, command.duration};
  if (command.source_time) {
    const Result<Seconds> time =
        room_time_of(*command.source_time, command, camera, room.targets());
    CAMRIG_TRY(time);
    cue.time = *time;
  }
  const Seconds now = room.time_of(room.tick());
  if (cue.time && (*cue.time < now - history - kNearMiss || *cue.time > now + kNearMiss)) {
    const Seconds lead = command.source_time.value_or(*cue.time) - *cue.time;
    return invalid_field(command.source_time ? "source_time" : "time",
                         "must be in the room's history, now from {:.2f} to {:.2f}, not {:.2f}",
                         std::max(now - history, 0.0) + lead, now + lead, *cue.time + lead);
  }
  return cue;
}

}  // namespace camrig
