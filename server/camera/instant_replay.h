#pragma once

#include <optional>

#include "camera/playhead.h"
#include "camera/surroundings.h"

namespace camrig {

// What is asked of a playhead. `SetPlayhead` in camrig.proto explains each field.
struct Cue {
  std::optional<Seconds> time;  // Room time.
  std::optional<Seconds> back;
  std::optional<double> speed;
  std::optional<Seconds> duration;

  // A jump to no way back, at full speed, has caught up at once.
  static Cue live() { return {.back = 0, .speed = 1}; }

  [[nodiscard]] bool jumps() const { return time || back; }

  void keep(Archive& archive) { archive.keep(time, back, speed, duration); }
};

// A playhead that has left the live action, and runs at its own speed in the room's history.
class InstantReplay {
 public:
  // Takes effect in the next step. Only what it names changes.
  void cue(const Cue& cue);

  // `live` is the step that the camera would have made. The replay is over after a step that is
  // not marked `replay`.
  Playhead::Step advance(const Playhead::Step& live, const Surroundings& room);

  // How far behind the present its last step was. It is never more than the room's history.
  [[nodiscard]] Seconds lag() const { return lag_; }
  // What would give a live camera the same next step, `dt` on from the last.
  [[nodiscard]] Cue resumption(Seconds live_lag, Seconds dt) const;

  void keep(Archive& archive);

 private:
  [[nodiscard]] Playhead::Step rejoin(Playhead::Step live, bool jumps) const;

  // Its speed is that in force, its duration what is left, and its jump one that is still to make.
  Cue cue_;
  std::optional<Seconds> time_;  // Of the last step.
  Seconds lag_ = 0;
};

// The oldest time that a playhead can be sent to.
inline Seconds start_of_history(const Surroundings& room) {
  return std::max(room.present.time - room.history, 0.0);
}

}  // namespace camrig
