#include "camera/instant_replay.h"

#include "base/limits.h"
#include "math/bounds.h"

namespace camrig {
namespace {

// A playhead's steps add up to a little more or less than they should.
constexpr Seconds kSummingError = 1e-7;

}  // namespace

void InstantReplay::cue(const Cue& cue) {
  if (cue.jumps()) {
    cue_ = {cue.time, cue.back, cue_.speed};
  }
  cue_.speed = cue.speed ? cue.speed : cue_.speed;
  cue_.duration = cue.duration ? cue.duration : cue_.duration;
}

Playhead::Step InstantReplay::advance(const Playhead::Step& live, const Surroundings& room) {
  const double speed = cue_.speed.value_or(1);
  const Seconds stride = speed * room.dt;
  const Seconds from = time_.value_or(live.time - live.dt);
  const bool jumps = cue_.jumps();
  const Seconds wanted = cue_.back ? live.time - *cue_.back : cue_.time.value_or(from + stride);
  cue_.time = cue_.back = std::nullopt;

  const Seconds oldest = start_of_history(room);
  const bool at_live = wanted >= live.time - kSummingError;
  const bool caught_up =
      speed >= 1 ? at_live || (!time_ && !jumps) : !jumps && wanted > live.time + kSummingError;
  if (caught_up || oldest > live.time) {
    return rejoin(live, jumps);
  }

  const Seconds time = std::clamp(wanted, oldest, live.time);
  Seconds dt = jumps || time == wanted ? stride : time - from;
  if (std::abs(dt - room.present.dt) < kSummingError) {
    dt = room.present.dt;  // As when it is carried along.
  }
  if (cue_.duration && !jumps) {
    *cue_.duration -= std::abs(dt);
    if (*cue_.duration < -kSummingError) {
      return rejoin(live, true);
    }
  }
  // From live, a jump to live only changes the speed.
  const bool jumped = time_ ? jumps : live.jumped || (jumps && !at_live);
  time_ = time;
  lag_ = std::min(room.present.time - time, room.history);
  return {.time = time,
          .previous = from,
          .dt = dt,
          .lag = lag_,
          .jumped = jumped,
          .off_pace = true,
          .replay = true};
}

Playhead::Step InstantReplay::rejoin(Playhead::Step live, bool jumps) const {
  if (!time_) {
    return live;
  }
  live.jumped = jumps || *time_ > live.time + kSummingError;
  if (!live.jumped) {
    live.previous = *time_;
    live.dt = std::max(live.time - *time_, 0.0);
    live.off_pace = true;
  }
  return live;
}

Cue InstantReplay::resumption(Seconds live_lag, Seconds dt) const {
  const Seconds stride = cue_.speed.value_or(1) * dt;
  Cue cue{.back = std::max(lag_ - live_lag + dt - stride, 0.0), .speed = cue_.speed};
  if (cue_.duration) {
    cue.duration = std::max(*cue_.duration - std::abs(stride), kSummingError / 2);
  }
  return cue;
}

void InstantReplay::keep(Archive& archive) {
  archive.keep(cue_, time_, lag_);
  archive.require(within(cue_.speed.value_or(1), limits::kReplaySpeed) &&
                  within(lag_, limits::kHistorySeconds));
}

}  // namespace camrig
