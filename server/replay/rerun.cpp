#include "replay/rerun.h"

#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "replay/differences.h"
#include "replay/tick_scribe.h"
#include "room/outline.h"
#include "wire/commands.h"

namespace camrig {

Rerun::Rerun(const LogOrigin& origin, RerunScope scope, FindLevel find_level)
    : origin_(origin), scope_(scope), find_level_(std::move(find_level)), room_(origin.settings) {
  restart(true);
}

void Rerun::restart(bool from_start) {
  room_.clear();
  idle_cameras_ = {};
  world_ = World::New;
  history_from_ = -kUnlimited;
  cameras_started_ = from_start && !origin_.resumes;
  cameras_are_fresh_ = true;
  exact_ = cameras_started_ && scope_ == RerunScope::Cameras;
  can_start_cameras_ = false;
  divergence_.reset();
  commands_.clear();
}

const Cameras& Rerun::cameras() const {
  return scope_ == RerunScope::World ? idle_cameras_ : room_.cameras();
}

bool Rerun::can_load(const v1::LogCheckpoint& checkpoint) const {
  return origin_.is_this_build() && !checkpoint.world().empty();
}

// A retaker decides what the room itself is given.
Result<> Rerun::apply_as_it_is(const Command& command) {
  if (scope_ == RerunScope::Cameras) {
    return room_.apply(command);
  }
  if (retaker_ == nullptr) {
    CAMRIG_TRY(room_.apply_to_world(command));
  }
  return room_.apply_to_cameras(command, idle_cameras_);
}

Result<> Rerun::apply(Command& command) {
  Result<> applied = apply_as_it_is(command);
  if (!applied && !origin_.is_this_build() && std::holds_alternative<SetCamera>(command.action)) {
    set_what_is_known(command, applied.error());
  }
  return applied;
}

// One parameter that this build lacks must not cost the whole camera.
void Rerun::set_what_is_known(Command& command, Error refusal) {
  constexpr std::size_t kMostOmissions = 16;
  auto& set = std::get<SetCamera>(command.action);
  for (std::size_t tries = 1; tries <= kMostOmissions; ++tries) {
    const std::string param = refusal.field.substr(0, refusal.field.find_first_of(".[ "));
    const bool can_retry = tries < kMostOmissions && set.params.erase(param) > 0;
    if (omissions_.size() < kMostOmissions) {
      omissions_.insert(fmt::format("camera {} is {}, since in this build {}", quote(set.name),
                                    can_retry ? "set without " + quote(param) : "not set",
                                    refusal.message));
    }
    const Result<> applied = can_retry ? apply_as_it_is(command) : Result<>();
    if (applied) {
      return;
    }
    refusal = applied.error();
  }
}

Result<> Rerun::apply_in_tick(Command& command) {
  Result<> applied = apply(command);
  if (retaker_ != nullptr) {
    retaker_->apply(room_, command, idle_cameras_);
  }
  return applied;
}

// Away from an exact run, a command may lack what it names. That is no reason to drop the others.
void Rerun::apply_some(const google::protobuf::RepeatedPtrField<v1::LogCommand>& logged,
                       bool those_for_cameras) {
  for (const v1::LogCommand& one : logged) {
    Result<Command> command = read_logged(one);
    if (command && those_for_cameras && is_for_camera(command->action)) {
      std::ignore = apply(*command);
    } else if (command && !those_for_cameras) {
      std::ignore = room_.apply_to_world(*command);
    }
  }
}

Result<> Rerun::add_history(const v1::LogTick& tick) {
  exact_ = cameras_started_ = can_start_cameras_ = false;
  if (retaker_ != nullptr) {
    retaker_->recall(tick);
  }
  apply_some(tick.commands(), false);
  return retrace(tick, false);
}

Result<> Rerun::retrace(const v1::LogTick& tick, bool is_live) {
  if (const Result<> read = read_imprint(tick, imprint_); !read) {
    return invalid("damaged: in tick {}, {}", tick.tick(), read.error().message);
  }
  // Away from an exact run it can have more than the recorded room had, but not so many.
  if (std::max(imprint_.moved.size(), room_.targets().tracks().all().size()) >
      2 * limits::kTargetsPerRoom) {
    return invalid("damaged: in tick {}, there are more targets than a room can hold", tick.tick());
  }
  history_ = imprint_.history;
  if (!exact_) {
    imprint_.history = std::max(imprint_.history, least_history_);
  }
  if (retaker_ != nullptr && is_live) {
    retaker_->end_tick(room_, tick.tick(), imprint_);
  }
  room_.retrace(tick.tick(), imprint_);
  world_ = world_ == World::New ? World::Followed : world_;
  return {};
}

Result<> Rerun::add_checkpoint(const v1::LogCheckpoint& checkpoint) {
  if (exact_ && can_load(checkpoint)) {
    if (std::optional<std::string> difference = state_difference(checkpoint, room_)) {
      diverge(checkpoint.tick(), std::move(*difference));
    }
  }
  const bool is_retaking = retaker_ != nullptr && cameras_started_ && world_ == World::Followed &&
                           !retaker_->wants_restart();
  if (exact_ || is_retaking) {
    return {};
  }
  if (retaker_ != nullptr) {
    retaker_->recall(checkpoint);
  }
  const bool was_followed = std::exchange(world_, World::Followed) == World::Followed;
  if (!was_followed) {
    history_from_ = room_.time_of(checkpoint.tick());
  }
  can_start_cameras_ = can_load(checkpoint) || !was_followed || !cameras_started_;
  if (can_load(checkpoint)) {
    return room_.load_world(checkpoint.world()).map_error([&](const Error& error) {
      return invalid("damaged: in the checkpoint at tick {}, {}", checkpoint.tick(), error.message)
          .value();
    });
  }
  if (!was_followed) {
    take_up_world(checkpoint);
  }
  return {};
}

void Rerun::take_up_world(const v1::LogCheckpoint& checkpoint) {
  std::vector<Command> outline;
  for (const v1::LogCommand& logged : checkpoint.outline()) {
    if (Result<Command> command = read_logged(logged)) {
      outline.push_back(std::move(*command));
    }
  }
  // One that is empty may only have been too large.
  if (!outline.empty()) {
    for (const Command& command : world_changes_towards(std::move(outline), room_)) {
      std::ignore = room_.apply_to_world(command);
    }
  }
}

void Rerun::add_gap() {
  world_ = World::Broken;
  exact_ = can_start_cameras_ = false;
}

Result<> Rerun::start_cameras(const v1::LogCheckpoint& checkpoint) {
  if (!std::exchange(can_start_cameras_, false)) {
    return {};
  }
  cameras_started_ = cameras_are_fresh_ = true;
  const auto level = find_level_(checkpoint.level());
  CAMRIG_TRY(level);
  CAMRIG_TRY(room_.apply({SetLevel{*level}}));
  const bool is_exact = can_load(checkpoint) && !checkpoint.cameras().empty();
  const std::string state = is_exact ? checkpoint.cameras() : save_state(Cameras());
  if (scope_ == RerunScope::World ? !load_state(state, idle_cameras_)
                                  : !room_.load_cameras(state)) {
    return invalid("damaged: in the checkpoint at tick {}, the state of the cameras is malformed",
                   checkpoint.tick());
  }
  if (!is_exact) {
    apply_some(checkpoint.outline(), true);
  }
  exact_ =
      is_exact && scope_ == RerunScope::Cameras && checkpoint.level() == room_.scenery().level_id();
  return {};
}

Result<> Rerun::add_tick(const v1::LogTick& tick, std::optional<std::string_view> frame) {
  if (!cameras_started_) {
    add_gap();  // The log has lost its opening.
  }
  if (retaker_ != nullptr) {
    retaker_->begin_tick(room_, tick.tick(), idle_cameras_,
                         std::exchange(cameras_are_fresh_, false));
  }
  CAMRIG_TRY(apply_commands(tick));
  if (!exact_ || tick.retraced()) {
    CAMRIG_TRY(retrace(tick, true));
    return exact_ ? compare(tick, frame) : Result<>();
  }
  history_ = tick.history();
  world_ = World::Followed;
  room_.step(tick.tick());
  return compare(tick, frame);
}

Result<> Rerun::apply_commands(const v1::LogTick& tick) {
  commands_.clear();
  for (int number = 1; const v1::LogCommand& logged : tick.commands()) {
    const auto level = logged.has_set_level() ? find_level_(logged.set_level().level()) : nullptr;
    CAMRIG_TRY(level);
    Result<Command> command = read_logged(logged, *level);
    const Result<> applied = command ? apply_in_tick(commands_.emplace_back(std::move(*command)))
                                     : Failure(command.error());
    if (!applied && exact_) {
      const auto* body = v1::LogCommand::descriptor()->FindFieldByNumber(logged.body_case());
      diverge(tick.tick(),
              fmt::format("command {} ({}) was accepted in the log and is refused now: {}", number,
                          body == nullptr ? "unknown" : body->name(), applied.error().message));
    }
    ++number;
  }
  return {};
}

Result<> Rerun::compare(const v1::LogTick& tick, std::optional<std::string_view> frame) {
  if (frame) {
    write_all_poses(room_, frame_);
    frame_.SerializeToString(&frame_bytes_);
  }
  if (frame && *frame != frame_bytes_) {
    v1::Frame logged;
    if (!parse_logged(*frame, logged)) {
      return invalid("damaged: the poses of tick {} are malformed", tick.tick());
    }
    if (std::optional<std::string> difference = pose_difference(logged, frame_)) {
      diverge(tick.tick(), std::move(*difference));
    }
  }
  if (exact_ && room_.state_hash() != tick.state_hash()) {
    diverge(tick.tick(), fmt::format("{}the state hash is {:016x} in the log and {:016x} now",
                                     frame ? "the poses agree, but " : "", tick.state_hash(),
                                     room_.state_hash()));
  }
  if (exact_ && !tick.retraced()) {
    room_.write_imprint(imprint_);
    if (std::optional<std::string> difference = imprint_difference(tick, imprint_)) {
      diverge(tick.tick(), std::move(*difference));
    }
  }
  return {};
}

void Rerun::diverge(Tick tick, std::string how) {
  exact_ = false;
  if (!divergence_) {
    divergence_ = {tick, std::move(how), history_from_ <= room_.time_of(tick) - history_};
  }
}

}  // namespace camrig
