#pragma once

#include <cstdint>
#include <vector>

#include "camera/rig.h"
#include "camera/witness.h"

namespace camrig {

// How long an event's impulse is felt for.
inline constexpr Seconds kImpulseSeconds = 1;

// When a stage has work to do. Each is a bit, so that the needs of several stages add up.
enum class Need : std::uint8_t { Never = 0, WithScenery = 1, WithImpulses = 2, Always = 4 };

// A correction to any rig's shot. It keeps its own state, so nothing feeds back into the rig.
class Stage {
 public:
  virtual ~Stage() = default;
  [[nodiscard]] virtual std::unique_ptr<Stage> clone() const = 0;

  // As `Rig::configure`. A stage that makes no sense for `type` asks for no parameters.
  virtual Need configure(ParamReader& params, const RigType& type) = 0;
  // Called as `Rig::step` is, but only while it is needed. Its first call after a rest restarts it.
  virtual void apply(Shot& shot, const Moment& moment) = 0;
  virtual void keep(Archive& archive) = 0;
};

// The stages between a rig and its camera's transition, in order.
class Stages {
 public:
  Stages();

  void configure(ParamReader& params, const RigType& type);

  void apply(Shot& shot, const Moment& moment) {
    if (running_ || is_due(needs_, moment)) {
      run(shot, moment);
    }
  }

  void keep(Archive& archive);

 private:
  struct Slot {
    std::unique_ptr<Stage> (*make)() = nullptr;
    Contributor contributor = Contributor::Rig;
    Boxed<Stage> stage;  // Empty if it is never needed, so that a plain camera stays small.
    Need need = Need::Never;
    bool running = false;
  };

  static unsigned bit(Need need) { return static_cast<unsigned>(need); }
  static bool is_due(unsigned needs, const Moment& moment) {
    return (needs & bit(Need::Always)) != 0 ||
           ((needs & bit(Need::WithScenery)) != 0 && !moment.room.scenery.empty()) ||
           ((needs & bit(Need::WithImpulses)) != 0 &&
            moment.time - kImpulseSeconds < moment.room.events.last_impulse());
  }
  void run(Shot& shot, const Moment& moment);

  // Of all the slots, so that a camera which needs none never loads them.
  unsigned needs_ = 0;
  bool running_ = false;
  std::vector<Slot> slots_;
};

}  // namespace camrig
