#include "replay/tick_scribe.h"

#include <utility>

#include <google/protobuf/arena.h>

#include "base/limits.h"
#include "room/journal.h"
#include "room/outline.h"
#include "wire/commands.h"
#include "wire/in_order.h"
#include "wire/poses.h"

namespace camrig {
namespace {

// A smaller room's state is too large only for some passing reason, so it is always tried again.
constexpr std::size_t kThingsInALargeRoom = 4096;

Seconds furthest_lag(const Room& room) {
  Seconds lag = room.cameras().longest_lag();
  for (const auto& camera : room.cameras().all()) {
    if (const std::optional<Pose>& pose = camera->pose()) {
      lag = std::max(lag, room.time_of(room.tick()) - pose->time);
    }
  }
  return lag;
}

// All of a checkpoint but its state. The outline is left out if it is too large.
std::string checkpoint_head(const Room& room, std::size_t most_bytes) {
  google::protobuf::Arena arena;  // An outline is thousands of small messages.
  auto& head = *google::protobuf::Arena::CreateMessage<v1::LogCheckpoint>(&arena);
  head.set_tick(room.tick());
  head.set_level(room.scenery().level_id());
  head.set_lag(furthest_lag(room));
  for (const Command& command : outline_of(room)) {
    write_logged(command, *head.add_outline());
  }
  if (std::string bytes = serialize_in_order(head); bytes.size() <= most_bytes) {
    return bytes;
  }
  head.clear_outline();
  return serialize_in_order(head);
}

}  // namespace

void write_all_poses(const Room& room, v1::Frame& out) {
  out.Clear();
  out.set_tick(room.tick());
  for (const auto& camera : room.cameras().all()) {
    if (const std::optional<Pose>& pose = camera->pose()) {
      write_pose(camera->name(), *pose, Frame(), *out.add_poses());
    }
  }
}

void TickScribe::note(const Command& command) {
  if (std::holds_alternative<SetLevel>(command.action)) {
    level_change_ = command;
  } else {
    write_logged(command, *tick_.add_commands());
  }
}

void TickScribe::note_last(const Room& room) {
  tick_.set_last(true);
  tick_.set_empty(is_empty(room));
}

void TickScribe::note_retraced(const Imprint& imprint) {
  imprint_ = imprint;
  tick_.set_retraced(true);
}

Result<std::shared_ptr<const LogEntry>> TickScribe::finish_tick(const Room& room,
                                                                bool with_checkpoint) {
  auto entry = std::make_shared<LogEntry>();
  entry->tick = room.tick();
  if (const std::optional<Command> change = std::exchange(level_change_, std::nullopt)) {
    write_logged(*change, *tick_.add_commands());
    entry->new_level = std::get<SetLevel>(change->action).level;
  }
  tick_.set_tick(room.tick());
  tick_.set_state_hash(room.state_hash());
  if (!tick_.retraced()) {
    room.write_imprint(imprint_);
  }
  write_imprint(imprint_, tick_);
  entry->commands = serialize_in_order(tick_);
  tick_.Clear();
  if (entry->commands.size() > limits::kLogTickBytes) {
    return fail(ErrorCode::ResourceExhausted, "tick {} takes {} bytes, and the limit is {}",
                room.tick(), entry->commands.size(), limits::kLogTickBytes);
  }
  if (with_poses_) {
    write_all_poses(room, frame_);
    if (entry->frame.emplace(frame_.SerializeAsString()).size() > limits::kLogTickBytes) {
      entry->frame.reset();
    }
  }
  if (with_checkpoint) {
    entry->checkpoint = checkpoint_of(room);
  }
  return entry;
}

LogEntry::Checkpoint TickScribe::checkpoint_of(const Room& room) {
  constexpr std::size_t kStateFramingBytes = 12;  // Two tags, and two lengths of up to 5 bytes.
  LogEntry::Checkpoint checkpoint{.head = checkpoint_head(room, most_checkpoint_bytes_),
                                  .level = room.scenery().level(),
                                  .history = imprint_.history};
  const std::size_t things = room.cameras().all().size() + room.targets().tracks().all().size();
  if (things >= too_many_things_) {
    return checkpoint;
  }
  std::string world = room.save_world();
  std::string cameras = room.save_cameras();
  if (checkpoint.head.size() + world.size() + cameras.size() + kStateFramingBytes >
      most_checkpoint_bytes_) {
    too_many_things_ = std::max(things, kThingsInALargeRoom);
    has_left_out_state_ = true;
  } else {
    checkpoint.world = std::move(world);
    checkpoint.cameras = std::move(cameras);
  }
  return checkpoint;
}

}  // namespace camrig
