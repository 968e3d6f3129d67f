#include "files/bake_run.h"

#include <algorithm>

#include "base/text.h"
#include "files/text_file.h"

namespace camrig {
namespace {

constexpr ClientId kInputTableClient = 1;

}  // namespace

BakeRun::BakeRun(const BakeJob& job, const BakePlan& plan, RoomListener listener)
    : job_(&job),
      plan_(&plan),
      listener_(std::move(listener)),
      room_(job.scene.settings),
      feeder_(job.tracks),
      events_to_come_(plan.events),
      sequences_(job.inputs.tracks.size()) {}

Result<> BakeRun::open() {
  for (const Action& action : plan_->actions) {
    CAMRIG_TRY(apply({.action = action}));
  }
  for (const auto& [name, foresight] : plan_->foresights) {
    longest_foresight_ = std::max(longest_foresight_, foresight);
  }
  return {};
}

Result<> BakeRun::step() {
  CAMRIG_TRY(feeder_.feed_for(next_tick_, room_, std::bind_front(&BakeRun::apply, this)));
  CAMRIG_TRY(add_due_events());
  for (std::size_t at = 0; at < sequences_.size(); ++at) {
    CAMRIG_TRY(drive(job_->inputs.tracks[at], sequences_[at]));
  }
  room_.step(next_tick_++);
  return listener_.stepped(room_);
}

Result<> BakeRun::apply(const Command& command) {
  return room_.apply(command).map([&] { listener_.applied(command); });
}

bool BakeRun::has_filmed(Seconds time) const {
  return next_tick_ > 0 && room_.time_of(next_tick_ - 1) >= time + longest_foresight_;
}

// No camera sees past the room's time, whatever its foresight, so that is soon enough.
Result<> BakeRun::add_due_events() {
  for (; !events_to_come_.empty(); events_to_come_ = events_to_come_.subspan(1)) {
    const Event& event = events_to_come_.front();
    const Seconds time = snapped_to_tick(event.time - plan_->start, room_);
    if (time > room_.time_of(next_tick_)) {
      break;
    }
    if (const Result<> added = apply({.action = AddEvent{event}, .time = time}); !added) {
      return fail(added.error().code, "{}: at {:.3f} s, {}", job_->events.source_name, event.time,
                  added.error().message);
    }
  }
  return {};
}

// Input takes effect at once, so a camera's is read at its playhead to land on the right pose.
Result<> BakeRun::drive(const InputTrack& track, std::uint32_t& sequence) {
  const Seconds now = room_.time_of(next_tick_);
  const Seconds shown = track.camera.empty() ? now : now - plan_->foresights.at(track.camera);
  if (shown < -kSameInstant) {
    return {};
  }
  ApplyInput input{.camera = track.camera,
                   .target = track.target,
                   .state = track.during_tick(plan_->start + shown, room_.time_of(1))};
  input.state.sequence = ++sequence;
  const Result<> applied =
      apply({.action = std::move(input), .client = kInputTableClient, .time = now});
  return applied ? applied : at_line(job_->inputs.source_name, track.line, applied.error());
}

Failure never_filmed(std::string_view camera) {
  return fail(ErrorCode::FailedPrecondition,
              "camera {} has no pose in any frame: it is not enabled, or its target is never there",
              quote(camera));
}

}  // namespace camrig
