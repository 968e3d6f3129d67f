#include "service/live_show.h"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "wire/description.h"

namespace camrig {

LiveShow::LiveShow(std::string name, const RoomSettings& settings, std::unique_ptr<Journal> journal,
                   Script script)
    : name_(std::move(name)),
      room_(settings),
      journal_(std::move(journal)),
      script_(std::move(script)) {}

LiveShow::~LiveShow() {
  LiveShow::close_journal();
}

// Commands are logged with the tick that follows them, so one more is run for the journal.
void LiveShow::close_journal() {
  if (journal_ && next_tick_ > 0) {
    room_.step(next_tick_);
    journal_->closed(room_);
  }
  journal_.reset();
}

void LiveShow::resume(const Resumption& resumption) {
  if (resumption.room) {
    room_ = std::move(*resumption.room);
  }
  next_tick_ = resumption.first_tick;
  if (journal_) {
    journal_->resumed(resumption);
  }
  for (const Action& action : resumption.actions) {
    std::ignore = apply({action, 0, resumption.time});
  }
}

Result<> LiveShow::apply(const Command& command) {
  CAMRIG_TRY(room_.apply(command));
  if (journal_) {
    journal_->applied(command);
  }
  if (listener_) {
    listener_(command);
  }
  if (const auto* removal = std::get_if<RemoveCamera>(&command.action)) {
    cuts_.forget(removal->name);
  }
  return {};
}

Result<> LiveShow::set_playback(const v1::SetPlayback& /*request*/, v1::Playback& /*reply*/) {
  return fail(ErrorCode::FailedPrecondition,
              "room {} is live, and plays no log; setPlayhead or `camrig ctl replay` replays "
              "its recent past on one camera, and `camrig replay play` serves a log",
              quote(name_));
}

Result<Journal*> LiveShow::journal() {
  if (!journal_) {
    return fail(ErrorCode::FailedPrecondition,
                "this server has no folder for logs; start it with --record DIR, and with "
                "--record-on-request to write nothing until asked");
  }
  return journal_.get();
}

std::size_t LiveShow::step(Tick tick) {
  if (const Tick missed = tick - std::exchange(next_tick_, tick + 1); missed > 0) {
    spdlog::warn("room {} stalled for {:.2f} s and skipped {} ticks; its cameras cut", quote(name_),
                 room_.time_of(missed), missed);
  }
  if (script_) {
    for (Action& action : script_(room_.time_of(1))) {
      // A user may have given one of its targets to a mover. That must not stop the rest.
      std::ignore = apply({std::move(action), 0, room_.time_of(tick)});
    }
  }
  room_.step(tick);
  return camera_count() + room_.targets().tracks().all().size();
}

void LiveShow::finish_step() {
  if (journal_) {
    journal_->stepped(room_);
  }
  if (room_.tick() % room_.settings().tick_rate == 0) {
    cuts_.forget_before(history().start);
  }
  cuts_.note_all(room_.cameras());
}

bool LiveShow::listen(const Listener& listener) {
  listener_ = listener;
  return true;
}

Result<> LiveShow::check_camera(std::string_view name) const {
  return room_.cameras().find(name) != nullptr ? Result<>() : room_.cameras().not_found(name);
}

void LiveShow::visit_poses(const PoseVisitor& visit) const {
  for (const auto& camera : room_.cameras().all()) {
    if (const std::optional<Pose>& pose = camera->pose()) {
      visit(camera->name(), *pose);
    }
  }
}

void LiveShow::describe(Frame frame, v1::Description& out) const {
  describe_room(room_, frame, out);
  // Until its first tick, a resumed room stands at an older one than clients may have seen.
  out.set_tick(std::max<Tick>(next_tick_, 1) - 1);
}

TimeSpan LiveShow::history() const {
  const Seconds now = room_.time_of(room_.tick());
  return {std::max(now - room_.settings().history, 0.0), now};
}

Timeline LiveShow::timeline(std::string_view camera) const {
  return recent_timeline(history(), cuts_.of(camera), room_.events());
}

}  // namespace camrig
