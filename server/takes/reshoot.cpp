#include "takes/reshoot.h"

#include <algorithm>
#include <istream>

#include "base/text.h"
#include "camera/catalogue.h"
#include "replay/tick_scribe.h"
#include "report/take.h"
#include "wire/poses.h"

namespace camrig {
namespace {

// Many times any usual smoothing, and longer than a director's usual shot.
constexpr Tick kRunUpSeconds = 10;

// As a room allows for a playhead that is being slewed.
constexpr Seconds kSpareHistory = 2;

// A pose rests mostly on the samples this near its playhead.
constexpr Seconds kNearPlayhead = 0.25;

// Those of `wanted` that `current` lacks or that are `named`, and a null for each that must go.
Params changes_towards(const Params& wanted, const Params& current, const Params& named) {
  Params changes;
  for (const auto& [name, value] : current) {
    if (!wanted.contains(name)) {
      changes[name] = Value();
    }
  }
  for (const auto& [name, value] : wanted) {
    const auto had = current.find(name);
    if (had == current.end() || had->second != value || named.contains(name)) {
      changes[name] = value;
    }
  }
  return changes;
}

}  // namespace

Reshoot::Reshoot(const ReshootPlan& plan, Options options, std::unique_ptr<LogPlayer> player)
    : plan_(&plan),
      options_(options),
      player_(std::move(player)),
      added_movers_({.tick_rate = plan.origin.settings.tick_rate, .history = 0}) {}

Result<std::unique_ptr<Reshoot>> Reshoot::open(const ReshootPlan& plan, Options options) {
  auto file = open_log_file(plan.job.path);
  CAMRIG_TRY(file);
  auto opened = LogPlayer::open(std::move(*file), RerunScope::World);
  if (!opened) {
    return in_log(plan.job.path, opened.error());
  }
  LogPlayer& player = **opened;
  std::unique_ptr<Reshoot> reshoot(new Reshoot(plan, options, std::move(*opened)));
  player.set_retaker(reshoot.get());
  player.keep_history(std::max(plan.origin.settings.history, plan.longest_lag));
  const Tick first = options.log != nullptr ? plan.on_air.first : plan.job.stretch.first;
  const Tick run_up = std::min(first, kRunUpSeconds * plan.origin.settings.tick_rate);
  if (const Result<> rewound = player.rewind(first - run_up); !rewound) {
    return in_log(plan.job.path, rewound.error());
  }
  reshoot->note_gaps();
  return reshoot;
}

Result<bool> Reshoot::advance() {
  Result<bool> ran = player_->advance();
  if (!ran) {
    return in_log(plan_->job.path, ran.error());
  }
  CAMRIG_TRY(outcome_);
  if (*ran && recovering_) {
    CAMRIG_TRY(keep_recorded_poses());
  }
  if (*ran && options_.log != nullptr) {
    CAMRIG_TRY(
        options_.log->stepped(room(), player_->gaps(), recovering_ ? &kept_frame_ : nullptr));
  }
  return ran;
}

void Reshoot::note_gaps() {
  for (const v1::LogGap& gap : player_->gaps()) {
    recovering_ = true;
    gap_end_ = room().time_of(gap.first_tick() + gap.ticks());
  }
}

// Whether its playhead, at room time `time`, has yet to pass the last gap.
bool Reshoot::reads_lost_action(const Camera& camera, Seconds time) const {
  return time - camera.lag() < gap_end_;
}

bool Reshoot::wants_restart() const {
  return recovering_ && plan_->origin.is_this_build();
}

bool Reshoot::is_as_recorded(const Camera& camera) const {
  const ReshootJob& job = plan_->job;
  const bool reads_others = !camera.sources().empty() || !camera.watched_camera().empty() ||
                            camera.params().contains("take");
  return !job.changes_anything() ||
         (!job.scene && !job.level && !job.wants(camera.name()) && !reads_others);
}

Result<> Reshoot::keep_recorded_poses() {
  kept_poses_.clear();
  const Result<const v1::Frame*> frame = player_->recorded_poses();
  if (!frame) {
    return in_log(plan_->job.path, frame.error());
  }
  write_all_poses(room(), kept_frame_);
  kept_frame_.clear_poses();
  if (*frame == nullptr) {
    return {};
  }
  for (const v1::Pose& recorded : (*frame)->poses()) {
    const Camera* const camera = room().cameras().find(recorded.camera());
    if (camera != nullptr ? !is_as_recorded(*camera) : plan_->job.changes_anything()) {
      continue;
    }
    if (const Result<> read = read_pose(recorded, kept_poses_[recorded.camera()]); !read) {
      return in_log(plan_->job.path, invalid("damaged: {}", read.error().message).value());
    }
    *kept_frame_.add_poses() = recorded;
  }
  return {};
}

const Pose* Reshoot::pose_of(const Camera& camera) const {
  if (recovering_) {
    const auto kept = kept_poses_.find(camera.name());
    return kept != kept_poses_.end() ? &kept->second : nullptr;
  }
  const std::optional<Pose>& pose = camera.pose();
  return pose && !reads_lost_action(camera, now() - kNearPlayhead) ? &*pose : nullptr;
}

Seconds Reshoot::time_in_take(const Camera& camera, const Pose& pose) const {
  return pose.replay ? now() - camera.lag() : pose.time;
}

Seconds Reshoot::filmed() const {
  Seconds time = now();
  for (const auto& camera : room().cameras().all()) {
    if (plan_->job.wants(camera->name())) {
      const Pose* const pose = pose_of(*camera);
      time = std::min(time, pose != nullptr ? time_in_take(*camera, *pose) : now() - camera->lag());
    }
  }
  return time;
}

void Reshoot::recall(const v1::LogTick& tick) {
  if (options_.log != nullptr) {
    options_.log->recall(tick);
  }
}

void Reshoot::recall(const v1::LogCheckpoint& checkpoint) {
  if (options_.log != nullptr) {
    options_.log->recall(checkpoint);
  }
}

void Reshoot::begin_tick(Room& room, Tick tick, const Cameras& logged, bool afresh) {
  holes_ += tick > last_tick_.value_or(tick) + 1 || !player_->gaps().empty() ? 1 : 0;
  last_tick_ = tick;
  note_gaps();
  if (afresh && recovering_) {
    // Unchanged cameras lose nothing by waiting for a checkpoint from which they are exact.
    recovering_ = !plan_->job.changes_anything() && plan_->origin.is_this_build() &&
                  std::ranges::any_of(logged.all(), [&](const auto& camera) {
                    return !drops(camera->name()) &&
                           reads_lost_action(*camera, room.time_of(tick) - kRigsReadBehind);
                  });
  }
  if (afresh && outcome_) {
    outcome_ = room.load_cameras(save_state(logged));
  }
  if (options_.log != nullptr && outcome_) {
    outcome_ = options_.log->begin_tick(room, tick, afresh && !recovering_);
  }
  if (afresh) {
    make_changes(room, logged, room.time_of(tick));
  }
}

bool Reshoot::drops(const std::string& camera) const {
  return options_.only_wanted && !plan_->wanted_read_cameras && !plan_->job.wants(camera);
}

void Reshoot::make_changes(Room& room, const Cameras& logged, Seconds now) {
  for (const auto& camera : logged.all()) {
    if (plan_->owns(camera->name()) || drops(camera->name())) {
      require(give(room, {RemoveCamera{camera->name()}, 0, now}), camera->name(), now);
    } else if (changes(camera->name())) {
      follow(room, *camera, {SetCamera{.name = camera->name(), .cut = true}, 0, now});
    }
  }
  for (const Action& action : plan_->additions) {
    add(room, action, now);
  }
}

void Reshoot::add(Room& room, Action action, Seconds now) {
  auto* const set = std::get_if<SetCamera>(&action);
  if (set != nullptr && drops(set->name)) {
    return;
  }
  if (set != nullptr && options_.rigid) {
    make_rigid(*find_rig(set->rig).value(), set->params);
  }
  const Command command{std::move(action), 0, now};
  if (outcome_) {
    outcome_ = give(room, command);
  }
  if (outcome_ && std::holds_alternative<SetTarget>(command.action)) {
    outcome_ = added_movers_.apply(command);
  }
}

bool Reshoot::changes(const std::string& camera) const {
  return options_.rigid || (!plan_->job.change.empty() && plan_->job.wants(camera));
}

void Reshoot::apply(Room& room, const Command& command, const Cameras& logged) {
  const auto* const set = std::get_if<SetCamera>(&command.action);
  const auto* const remove = std::get_if<RemoveCamera>(&command.action);
  if ((set != nullptr && (plan_->owns(set->name) || drops(set->name))) ||
      (remove != nullptr && plan_->owns(remove->name)) ||
      (plan_->replaces_level && std::holds_alternative<SetLevel>(command.action))) {
    return;
  }
  if (set == nullptr || !changes(set->name)) {
    std::ignore = give(room, command);  // It may be for a camera that is no longer there.
  } else if (const Camera* camera = logged.find(set->name)) {
    follow(room, *camera, command);
  }
}

// Brings a camera to the setup that `command` has left the log's with, and the changes on top.
void Reshoot::follow(Room& room, const Camera& logged, const Command& command) {
  const auto& said = std::get<SetCamera>(command.action);
  const ReshootJob& job = plan_->job;
  auto setup = (job.wants(said.name) ? job.change : CameraChange())
                   .applied_to(logged.type(), logged.params());
  if (!setup) {
    // Before the stretch, a camera may have had a rig that the changes were never meant for.
    const bool matters = command.time >= plan_->from;
    require(matters ? Failure(setup.error()) : Result<>(), said.name, command.time);
    const SetCamera as_logged{said.name, std::string(logged.type().kind.name), logged.params()};
    std::ignore = give(room, {as_logged, command.client, command.time});
    return;
  }
  const Kind& kind = setup->type->kind;
  if (options_.rigid) {
    make_rigid(*setup->type, setup->tuning.values);
  }
  // Naming a parameter can be an act, as `fire` is, even if its value stays.
  Params named =
      retune(logged.type().kind, logged.params(), said.params, said.frame).value_or(Tuning()).named;
  std::erase_if(named,
                [&](const auto& entry) { return setup->tuning.named.contains(entry.first); });
  const Camera* const camera = room.cameras().find(said.name);
  const Params current =
      camera != nullptr ? carry_over(camera->type().kind, camera->params(), kind) : Params();
  const SetCamera set{.name = said.name,
                      .rig = std::string(kind.name),
                      .params = changes_towards(setup->tuning.values, current, named),
                      .cut = said.cut};
  const bool is_same = camera != nullptr && &camera->type() == setup->type && set.params.empty();
  if (!is_same || said.cut) {
    require(give(room, {set, command.client, command.time}), said.name, command.time);
  }
}

void Reshoot::end_tick(const Room& room, Tick tick, Imprint& imprint) {
  imprint.history = std::max(imprint.history, room.cameras().longest_lag() + kSpareHistory);
  if (!added_movers_.targets().movers().empty()) {
    added_movers_.step(tick);
    added_movers_.write_imprint(added_imprint_);
    imprint.moved.insert(imprint.moved.end(), added_imprint_.moved.begin(),
                         added_imprint_.moved.end());
  }
  if (options_.log != nullptr) {
    options_.log->retracing(imprint);
  }
}

Result<> Reshoot::give(Room& room, const Command& command) const {
  CAMRIG_TRY(room.apply(command));
  if (options_.log != nullptr) {
    options_.log->applied(command);
  }
  return {};
}

void Reshoot::require(const Result<>& outcome, const std::string& camera, Seconds time) {
  if (outcome_ && !outcome) {
    outcome_ = fail(outcome.error().code, "camera {}, as it was set at {:.3f} s: {}", quote(camera),
                    time, outcome.error().message);
  }
}

}  // namespace camrig
