#include "camera/stages/stage.h"

#include <utility>

#include "camera/stages/avoid/avoid_stage.h"
#include "camera/stages/framing.h"

namespace camrig {

Stages::Stages() {
  const std::initializer_list<std::unique_ptr<Stage> (*)()> makers = {
      // What keeps the camera clear of walls comes first, since it moves the camera.
      make_avoid_stage,
      // Then what frames the subject from there.
      make_lens_stage,
      make_aim_stage,
      make_shake_stage,
  };
  for (const auto make : makers) {
    slots_.push_back({.make = make});
  }
}

void Stages::configure(ParamReader& params, const RigType& type) {
  needs_ = 0;
  for (Slot& slot : slots_) {
    if (!slot.stage) {
      slot.stage = Boxed<Stage>(slot.make());
    }
    slot.need = slot.stage->configure(params, type);
    needs_ |= bit(slot.need);
    if (slot.need == Need::Never) {
      slot = {.make = slot.make};
    }
  }
}

void Stages::run(Shot& shot, const Moment& moment) {
  running_ = false;
  for (Slot& slot : slots_) {
    const bool was_running = std::exchange(slot.running, is_due(bit(slot.need), moment));
    if (slot.running) {
      Moment own = moment;
      own.restart = moment.restart || !was_running;
      slot.stage->apply(shot, own);
      running_ = true;
    }
  }
}

void Stages::hash(StateHash& hash) const {
  if (!running_) {
    return;
  }
  for (const Slot& slot : slots_) {
    if (slot.running) {
      hash.add(*slot.stage);
    }
  }
}

}  // namespace camrig
