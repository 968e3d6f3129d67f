#include "replay/explain/accountant.h"

#include <cmath>
#include <utility>

namespace camrig {
namespace {

// Where a copy of the rig goes with `subject`, and with no input.
Stance try_rig(const Rig& rig, const Moment& moment, const Subject& subject) {
  Moment trial = moment.of(subject, std::nullopt);
  trial.future = moment.future;
  trial.controls = {};
  const Shot shot = rig.clone()->step(trial);
  return {shot.position, shot.orientation,
          shot.fov_degrees == 0 ? moment.lens.fov_degrees : shot.fov_degrees};
}

}  // namespace

const Account* Accountant::account_of(std::string_view camera, Seconds now) const {
  const auto found = ledgers_.find(camera);
  const bool has_one = found != ledgers_.end() && found->second->now == now;
  return has_one && found->second->has_pose ? &found->second->account : nullptr;
}

void Accountant::forget_others(Ledgers& ledgers, Seconds now) {
  std::erase_if(ledgers, [now](const auto& entry) { return entry.second->now != now; });
}

void Accountant::begin(const Camera& camera, const Surroundings& room) {
  // A director that is followed may put any camera's replay on air.
  const bool is_followed = open_.empty()
                               ? followed_.has(camera.name()) || camera.replay() != nullptr
                               : open_.back() != nullptr;
  if (!is_followed) {
    open_.push_back(nullptr);
    return;
  }
  auto& ledger = (open_.empty() ? ledgers_ : open_.back()->sources)[camera.name()];
  if (!ledger) {
    ledger = std::make_unique<Ledger>();
  }
  ledger->follows_on = std::abs(room.now - room.dt - ledger->now) < room.dt / 2;
  ledger->now = room.now;
  ledger->step = {.before = camera.pose(), .directs = camera.type().directs};
  ledger->account = {.filmed_by = camera.name(), .rig = camera.type().kind.name};
  open_.push_back(ledger.get());
}

void Accountant::before_rig(const Rig& rig, const Moment& moment) {
  Ledger* const ledger = open_.back();
  if (ledger == nullptr) {
    return;
  }
  Step& step = ledger->step;
  Account& account = ledger->account;
  account.changed = ++step.rig_steps > 1;
  account.controls = moment.controls;
  step.programme = rig.programme();
  step.teleported = moment.subject.jumped;
  step.playhead_jumped = moment.playhead->jumped;
  if (step.directs) {
    return;  // Its subject is known only once it has chosen.
  }
  ledger->course.observe(moment.subject, moment.dt, moment.restart || !ledger->follows_on);
  note_subject(moment.subject, moment.room, moment.time, *ledger);
  step.undriven.reset();
  step.foretold.reset();
  if (!is_idle(moment.controls)) {
    step.undriven = try_rig(rig, moment, moment.subject);
  }
  if (const std::optional<Subject>& foretold = ledger->course.foretold()) {
    step.foretold = try_rig(rig, moment, *foretold);
  }
}

void Accountant::note_subject(const Subject& subject, const Surroundings& room, Seconds time,
                              Ledger& ledger) {
  if (!subject.has_target) {
    return;
  }
  const Track* track = room.tracks.find(subject.name);
  const std::optional<Sighting> truth = track != nullptr ? track->at(time) : std::nullopt;
  const bool is_eased = truth && truth->segment == subject.target.segment;
  ledger.account.stances[Contributor::Feed] = {.position = subject.pivot};
  ledger.account.subject = {
      .name = std::string(subject.name),
      .pivot = subject.pivot,
      .evidence = subject.target.evidence,
      .easing = is_eased ? glm::distance(truth->position, subject.target.position) : 0,
      .swerve = ledger.course.swerve(),
      .sharpest = ledger.course.sharpest(),
  };
}

void Accountant::after(Contributor contributor, const Shot& shot) {
  Ledger* const ledger = open_.back();
  if (ledger == nullptr) {
    return;
  }
  Step& step = ledger->step;
  Account& account = ledger->account;
  account.set_from(contributor, stance_of(shot));
  if (contributor == Contributor::Rig) {
    const Stance& undriven = account.stances[contributor] = step.undriven.value_or(stance_of(shot));
    account.news = step.foretold ? Motion::between(*step.foretold, undriven) : Motion();
    step.first_to_cut.reset();
  }
  if (shot.cut && !step.first_to_cut) {
    step.first_to_cut = contributor;
  }
}

void Accountant::blended(const Shot& shot, bool cut) {
  if (Ledger* const ledger = open_.back()) {
    ledger->account.set_from(Contributor::Transition, stance_of(shot));
    ledger->account.focus_distance = shot.focus_distance;
    ledger->step.blended = true;
    if (cut && !ledger->step.first_to_cut) {
      ledger->step.first_to_cut = Contributor::Transition;
    }
  }
}

void Accountant::deliberated(director::Verdict verdict) {
  if (Ledger* const ledger = open_.back()) {
    ledger->account.verdict = std::move(verdict);
  }
}

void Accountant::end(const Camera& camera, const Surroundings& room) {
  Ledger* const ledger = open_.back();
  open_.pop_back();
  if (ledger == nullptr) {
    return;
  }
  forget_others(ledger->sources, room.now);
  const std::optional<Pose>& pose = camera.pose();
  ledger->has_pose = pose.has_value();
  if (!pose) {
    return;
  }
  const Step& step = ledger->step;
  Account& account = ledger->account;
  if (!step.blended) {
    account = {.held = true, .filmed_by = camera.name(), .rig = account.rig};
    account.set_from(Contributor::Hold, stance_of(*pose));
    ledger->course = {};
    return;
  }
  account.set_from(Contributor::LastCheck, stance_of(*pose));
  if (!step.before || step.before->cut != pose->cut) {
    account.cut = cause_of_cut(step, room);
  }
  if (step.programme == nullptr || !pose->direction) {
    return;
  }
  if (const Ledger* source = source_of(*ledger, *pose->direction, room)) {
    take_over_source(*source, *pose, *ledger);
    return;
  }
  const Seconds dt = step.before ? std::abs(pose->time - step.before->time) : 0;
  ledger->course.observe(step.programme->subject, dt,
                         account.cut || account.changed || !ledger->follows_on);
  note_subject(step.programme->subject, room, pose->time, *ledger);
}

// A director shows its own copy of a source, unless that camera is in a replay and has been taken.
const Accountant::Ledger* Accountant::source_of(const Ledger& director, const Direction& direction,
                                                const Surroundings& room) const {
  const Camera* original = room.cameras.find(direction.source);
  const bool shows_original = original != nullptr && original->pose() &&
                              director.step.programme->replay == &*original->pose();
  const Ledgers& ledgers = shows_original ? ledgers_ : director.sources;
  const auto found = ledgers.find(direction.source);
  return found != ledgers.end() && found->second->has_pose ? found->second.get() : nullptr;
}

// A director passes on its source's pose, and has only a transition and a last check to add.
void Accountant::take_over_source(const Ledger& source, const Pose& pose, Ledger& ledger) {
  const Account own = std::exchange(ledger.account, source.account);
  Account& account = ledger.account;
  if (own.part_of(Contributor::Transition) != Stance()) {
    account.set_from(Contributor::Transition, own.stances[Contributor::Transition]);
  }
  if (own.part_of(Contributor::LastCheck) != Stance()) {
    account.set_from(Contributor::LastCheck, stance_of(pose));
  }
  account.changed = account.changed || own.changed;

  const std::optional<Pose>& before = ledger.step.before;
  const bool same_source =
      before && before->direction && before->direction->source == pose.direction->source;
  if (own.cut == CutCause::Director && same_source && before->replay != pose.replay) {
    account.cut = CutCause::Playhead;
  } else if (own.cut != CutCause::Director || !same_source || !account.cut) {
    account.cut = own.cut;
    account.verdict = own.verdict;
  }
}

CutCause Accountant::cause_of_cut(const Step& step, const Surroundings& room) {
  if (!step.before) {
    return CutCause::Start;
  }
  if (room.present.jumped) {
    return CutCause::Stall;
  }
  if (step.playhead_jumped) {
    return CutCause::Playhead;
  }
  if (step.programme != nullptr && step.programme->cut) {
    return CutCause::Director;
  }
  if (step.before->status == PoseStatus::TargetLost) {
    return CutCause::Return;
  }
  if (step.teleported) {
    return CutCause::Teleport;
  }
  if (!step.first_to_cut) {
    return CutCause::LastCheck;
  }
  if (step.first_to_cut == Contributor::Transition) {
    return CutCause::Change;
  }
  return step.first_to_cut == Contributor::Rig ? CutCause::Rig : CutCause::Avoid;
}

}  // namespace camrig
