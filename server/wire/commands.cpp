#include "wire/commands.h"

#include "base/overloaded.h"
#include "base/text.h"
#include "camrig/v1/log.pb.h"
#include "math/bounds.h"
#include "room/checks.h"
#include "room/room.h"
#include "wire/numbers.h"
#include "wire/scenery.h"
#include "wire/values.h"

namespace camrig {
namespace {

Result<TargetUpdate> read_update(const v1::TargetUpdate& update, Frame frame) {
  const Numbers& p = update.position();
  const Numbers& q = update.orientation();
  if (p.size() != 3) {
    return invalid_field("position", "of target {} must be 3 numbers, [x, y, z], not {}",
                         quote(update.name()), p.size());
  }
  if (!q.empty() && q.size() != 4) {
    return invalid_field("orientation", "of target {} must be 4 numbers, [x, y, z, w], not {}",
                         quote(update.name()), q.size());
  }
  return TargetUpdate{
      .name = update.name(),
      .position = frame.point_in({p[0], p[1], p[2]}),
      .orientation =
          q.empty() ? std::nullopt : std::optional(frame.rotation_in({q[3], q[0], q[1], q[2]})),
      .teleport = update.teleport(),
      .interest = update.has_interest() ? std::optional(update.interest()) : std::nullopt,
  };
}

Result<Action> read_targets(const v1::Targets& targets, const Dialect& dialect) {
  FeedTargets feed{.clock = dialect.clock};
  if (targets.has_time()) {
    feed.time = targets.time();
  }
  for (const v1::TargetUpdate& update : targets.updates()) {
    Result<TargetUpdate> read = read_update(update, dialect.frame);
    CAMRIG_TRY(read);
    feed.updates.push_back(std::move(*read));
  }
  return feed;
}

// An absent list is all zeros.
template <typename Vector>
Result<> read_axes(std::string_view field, const Numbers& numbers, Vector& out) {
  if (!numbers.empty() && numbers.size() != Vector::length()) {
    return invalid_field(field, "must be {} numbers, not {}", Vector::length(), numbers.size());
  }
  for (int axis = 0; axis < numbers.size(); ++axis) {
    out[axis] = numbers[axis];
  }
  return {};
}

Result<Action> read_input(const v1::Input& input, Frame frame) {
  InputState state{
      .sequence = input.sequence(), .roll_degrees = input.roll(), .zoom = input.zoom()};
  CAMRIG_TRY(read_axes("look", input.look(), state.look_degrees));
  CAMRIG_TRY(read_axes("pan", input.pan(), state.pan));
  CAMRIG_TRY(read_axes("move", input.move(), state.move));
  state.look_degrees.x *= frame.handedness();
  return ApplyInput{input.camera(), input.target(), state};
}

Result<Action> read_event(const v1::Event& event, const Dialect& dialect) {
  AddEvent add{.event = {.kind = event.kind(),
                         .subject = event.subject(),
                         .other = event.other(),
                         .impulse = event.impulse()},
               .clock = dialect.clock};
  if (event.has_time()) {
    add.time = event.time();
  }
  if (event.has_priority()) {
    add.event.priority = event.priority();
  }
  if (!event.position().empty()) {
    Vec3 written{};
    CAMRIG_TRY(read_axes("position", event.position(), written));
    add.event.position = dialect.frame.point_in(written);
  }
  return add;
}

Result<Action> read_set_obstacle(const v1::SetObstacle& set, const Dialect& dialect) {
  Result<Obstacle> obstacle = read_obstacle(set.obstacle(), dialect.frame);
  CAMRIG_TRY(obstacle);
  return SetObstacle{std::move(*obstacle), dialect.clock,
                     set.has_time() ? std::optional(set.time()) : std::nullopt};
}

Result<Action> read_set_playhead(const v1::SetPlayhead& set, const Dialect& dialect) {
  if (set.has_live() && !set.live()) {
    return invalid_field("live", "must be true; to start a replay, give time, source_time or back");
  }
  const auto given = [](bool has, double value) {
    return has ? std::optional(value) : std::nullopt;
  };
  return SetPlayhead{.camera = set.camera(),
                     .time = given(set.has_time(), set.time()),
                     .source_time = given(set.has_source_time(), set.source_time()),
                     .back = given(set.has_back(), set.back()),
                     .live = set.live(),
                     .speed = given(set.has_speed(), set.speed()),
                     .duration = given(set.has_duration(), set.duration()),
                     .clock = dialect.clock};
}

Result<Action> read_level_change(const v1::LevelChange& change,
                                 const std::shared_ptr<const Level>& level) {
  if (change.level() == 0) {
    return SetLevel();
  }
  if (!level) {
    return invalid("the log does not hold level {:016x}", change.level());
  }
  return SetLevel{level};
}

// A client's message and a logged command hold these under the same names.
template <typename Message>
Result<Action> read_body(const Message& message, const Dialect& dialect) {
  if (message.has_targets()) {
    return read_targets(message.targets(), dialect);
  }
  if (message.has_input()) {
    return read_input(message.input(), dialect.frame);
  }
  if (message.has_event()) {
    return read_event(message.event(), dialect);
  }
  if (message.has_set_camera()) {
    const v1::SetCamera& set = message.set_camera();
    Result<Params> params = read_params(set.params());
    CAMRIG_TRY(params);
    return SetCamera{set.name(), set.rig(), std::move(*params), dialect.frame, set.cut()};
  }
  if (message.has_set_target()) {
    const v1::SetTarget& set = message.set_target();
    Result<Params> params = read_params(set.params());
    CAMRIG_TRY(params);
    return SetTarget{set.name(), set.mover(), std::move(*params), dialect.frame};
  }
  if (message.has_remove_camera()) {
    return RemoveCamera{message.remove_camera().name()};
  }
  if (message.has_remove_target()) {
    return RemoveTarget{message.remove_target().name()};
  }
  if (message.has_set_obstacle()) {
    return read_set_obstacle(message.set_obstacle(), dialect);
  }
  if (message.has_remove_obstacle()) {
    return RemoveObstacle{message.remove_obstacle().name()};
  }
  if (message.has_set_playhead()) {
    return read_set_playhead(message.set_playhead(), dialect);
  }
  return invalid("the message has no body that this server knows");
}

void write_update(const TargetUpdate& update, v1::TargetUpdate& out) {
  out.set_name(update.name);
  set_numbers(*out.mutable_position(), update.position);
  if (update.orientation) {
    set_numbers(*out.mutable_orientation(), *update.orientation);
  }
  out.set_teleport(update.teleport);
  if (update.interest) {
    out.set_interest(*update.interest);
  }
}

void write_targets(const FeedTargets& feed, v1::Targets& out) {
  if (feed.time) {
    out.set_time(*feed.time);
  }
  for (const TargetUpdate& update : feed.updates) {
    write_update(update, *out.add_updates());
  }
}

void write_event(const AddEvent& add, v1::Event& out) {
  if (add.time) {
    out.set_time(*add.time);
  }
  out.set_kind(add.event.kind);
  out.set_subject(add.event.subject);
  out.set_other(add.event.other);
  out.set_priority(add.event.priority);
  out.set_impulse(add.event.impulse);
  if (add.event.position) {
    set_numbers(*out.mutable_position(), *add.event.position);
  }
}

void write_set_obstacle(const SetObstacle& set, v1::SetObstacle& out) {
  write_obstacle(set.obstacle, Frame(), *out.mutable_obstacle());
  if (set.time) {
    out.set_time(*set.time);
  }
}

void write_set_playhead(const SetPlayhead& set, v1::SetPlayhead& out) {
  out.set_camera(set.camera);
  if (set.time) {
    out.set_time(*set.time);
  } else if (set.source_time) {
    out.set_source_time(*set.source_time);
  } else if (set.back) {
    out.set_back(*set.back);
  } else if (set.live) {
    out.set_live(true);
  }
  if (set.speed) {
    out.set_speed(*set.speed);
  }
  if (set.duration) {
    out.set_duration(*set.duration);
  }
}

void write_input(const ApplyInput& input, v1::Input& out) {
  out.set_camera(input.camera);
  out.set_target(input.target);
  out.set_sequence(input.state.sequence);
  set_numbers(*out.mutable_look(), input.state.look_degrees);
  out.set_roll(input.state.roll_degrees);
  out.set_zoom(input.state.zoom);
  set_numbers(*out.mutable_pan(), input.state.pan);
  set_numbers(*out.mutable_move(), input.state.move);
}

template <typename Message>
void write_body(const Action& action, Message& out) {
  std::visit(
      Overloaded{
          [&](const FeedTargets& feed) { write_targets(feed, *out.mutable_targets()); },
          [&](const ApplyInput& input) { write_input(input, *out.mutable_input()); },
          [&](const SetCamera& set) {
            v1::SetCamera& written = *out.mutable_set_camera();
            written.set_name(set.name);
            written.set_rig(set.rig);
            write_params(set.params, *written.mutable_params());
            written.set_cut(set.cut);
          },
          [&](const SetTarget& set) {
            v1::SetTarget& written = *out.mutable_set_target();
            written.set_name(set.name);
            written.set_mover(set.mover);
            write_params(set.params, *written.mutable_params());
          },
          [&](const RemoveCamera& gone) { out.mutable_remove_camera()->set_name(gone.name); },
          [&](const RemoveTarget& gone) { out.mutable_remove_target()->set_name(gone.name); },
          [&](const SetObstacle& set) { write_set_obstacle(set, *out.mutable_set_obstacle()); },
          [&](const RemoveObstacle& gone) { out.mutable_remove_obstacle()->set_name(gone.name); },
          [&](const SetPlayhead& set) { write_set_playhead(set, *out.mutable_set_playhead()); },
          [](const SetLevel& /*set*/) {},
          [](const ClientLeft& /*left*/) {},
          [&](const AddEvent& add) { write_event(add, *out.mutable_event()); },
      },
      action);
}

}  // namespace

Result<Action> read_action(const v1::ClientMessage& message, const Dialect& dialect) {
  return read_body(message, dialect);
}

v1::ClientMessage to_message(const Action& action) {
  v1::ClientMessage message;
  write_body(action, message);
  return message;
}

void write_logged(const Command& command, v1::LogCommand& out) {
  out.Clear();
  out.set_client(command.client);
  out.set_time(command.time);
  write_body(command.action, out);
  if (const auto* feed = std::get_if<FeedTargets>(&command.action)) {
    out.set_clock(feed->clock);
  } else if (const auto* event = std::get_if<AddEvent>(&command.action)) {
    out.set_clock(event->clock);
  } else if (const auto* obstacle = std::get_if<SetObstacle>(&command.action)) {
    out.set_clock(obstacle->clock);
  } else if (const auto* playhead = std::get_if<SetPlayhead>(&command.action)) {
    out.set_clock(playhead->clock);
  } else if (const auto* set = std::get_if<SetLevel>(&command.action)) {
    out.mutable_set_level()->set_level(set->level ? set->level->id() : 0);
  } else if (const auto* camera = std::get_if<SetCamera>(&command.action)) {
    out.set_frame(std::string(camera->frame.name()));
  } else if (const auto* target = std::get_if<SetTarget>(&command.action)) {
    out.set_frame(std::string(target->frame.name()));
  } else if (std::holds_alternative<ClientLeft>(command.action)) {
    out.mutable_client_left();
  }
}

Result<Command> read_logged(const v1::LogCommand& logged,
                            const std::shared_ptr<const Level>& level) {
  const Result<Frame> frame = logged.frame().empty() ? Frame() : Frame::named(logged.frame());
  CAMRIG_TRY(frame);
  if (!within(logged.time(), limits::kClockSeconds)) {
    return invalid_field("time", "of a command must be finite");
  }
  Result<Action> action = ClientLeft();
  if (logged.has_set_level()) {
    action = read_level_change(logged.set_level(), level);
  } else if (!logged.has_client_left()) {
    action = read_body(logged, {*frame, logged.clock()});
  }
  CAMRIG_TRY(action);
  return Command{std::move(*action), logged.client(), logged.time()};
}

void write_imprint(const Imprint& imprint, v1::LogTick& out) {
  out.set_history(imprint.history);
  for (const TargetUpdate& update : imprint.moved) {
    write_update(update, *out.add_moved());
  }
}

Result<> read_imprint(const v1::LogTick& tick, Imprint& out) {
  if (!(tick.history() >= 0 && tick.history() <= 2 * limits::kHistorySeconds)) {
    return invalid_field("history", "cannot be {:g} s", tick.history());
  }
  out.history = tick.history();
  out.moved.clear();
  for (const v1::TargetUpdate& logged : tick.moved()) {
    Result<TargetUpdate> update = read_update(logged, Frame());
    CAMRIG_TRY(update);
    CAMRIG_TRY(check_values(*update));
    out.moved.push_back(std::move(*update));
  }
  return {};
}

}  // namespace camrig
