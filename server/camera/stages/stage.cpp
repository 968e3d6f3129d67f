#include "camera/stages/stage.h"

#include <utility>

#include "camera/stages/avoid/avoid_stage.h"
#include "camera/stages/framing.h"

namespace camrig {

Stages::Stages() {
  slots_ = {
      // What keeps the camera clear of walls comes first, since it moves the camera.
      {make_avoid_stage, Contributor::Avoid},
      // Then what frames the subject from there.
      {make_lens_stage, Contributor::Lens},
      {make_aim_stage, Contributor::Aim},
      {make_shake_stage, Contributor::Shake},
  };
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
      slot = {slot.make, slot.contributor};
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
      if (moment.room.witness != nullptr) {
        moment.room.witness->after(slot.contributor, shot);
      }
    }
  }
}

void Stages::keep(Archive& archive) {
  archive.keep(running_);
  for (Slot& slot : slots_) {
    if (slot.stage) {
      archive.keep(slot.running, *slot.stage);
    }
  }
}

}  // namespace camrig
