#include "playback/log_show.h"

#include <algorithm>
#include <map>

#include <spdlog/spdlog.h>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "wire/description.h"
#include "wire/poses.h"

namespace camrig {

LogShow::LogShow(std::unique_ptr<LogPlayer> player, Survey survey)
    : survey_(std::move(survey)),
      deck_(survey_.span, survey_.gaps, player->origin().settings.tick_rate),
      reel_(std::move(player)),
      guests_(reel_.player(), survey_.cameras) {
  for (const LogSpan& gap : survey_.gaps) {
    gaps_.push_back({world().time_of(gap.first), world().time_of(gap.last)});
  }
}

Result<std::unique_ptr<LogShow>> LogShow::open(std::unique_ptr<LogPlayer> player, Survey survey) {
  std::unique_ptr<LogShow> show(new LogShow(std::move(player), std::move(survey)));
  CAMRIG_TRY(show->wind({.position = static_cast<double>(show->survey_.span.first)}));
  return show;
}

Result<> LogShow::apply(const Command& command) {
  if (!std::holds_alternative<ClientLeft>(command.action)) {
    CAMRIG_TRY(check_is_for_guest(command.action));
  }
  // A playhead is looked for in the room's history, which must be that of the latest seek.
  if (const auto* set = std::get_if<SetPlayhead>(&command.action);
      set != nullptr && !set->live && guests_.find(set->camera) != nullptr) {
    CAMRIG_TRY(reel_.wind_to(deck_.position(), world().settings().history));
  }
  return guests_.apply(command);
}

Result<> LogShow::check_is_for_guest(const Action& action) const {
  const std::string* camera = camera_named_by(action);
  if (camera == nullptr) {
    return check_world_can_change();
  }
  if (survey_.cameras.contains(*camera)) {
    return fail(ErrorCode::FailedPrecondition,
                "camera {} is the log's own, and plays as it was recorded; add a camera under "
                "another name to film the action anew",
                quote(*camera));
  }
  return {};
}

Result<> LogShow::check_world_can_change() const {
  return fail(ErrorCode::FailedPrecondition,
              "this room plays a log, so its targets, events and scenery cannot be changed; "
              "cameras can be added to it");
}

Result<> LogShow::set_playback(const v1::SetPlayback& request, v1::Playback& reply) {
  CAMRIG_TRY(deck_.control(request));
  if (request.has_time()) {
    guests_.end_replays();
  }
  deck_.describe(reply);
  return {};
}

Result<Journal*> LogShow::journal() {
  return fail(ErrorCode::FailedPrecondition,
              "this room plays a log, and cannot be recorded; `camrig replay reshoot` saves what "
              "new cameras make of a log");
}

std::size_t LogShow::step(Tick tick) {
  tick_ = tick;
  Deck::Move move = deck_.turn();
  if (!has_failed_ || move.jumped || move.speed > 0) {
    move.jumped = move.jumped || has_failed_;
    const Result<> wound = wind(move);
    has_failed_ = !wound;
    if (has_failed_) {
      spdlog::error("playback is paused, since the log cannot be read at {:.2f} s: {}",
                    move.position * world().time_of(1), wound.error().message);
      deck_.halt();
      recorded_.hold();
    }
  }
  move_ = has_failed_ ? Deck::Move{.position = move_.position} : move;
  if (!has_failed_) {
    guests_.step(surroundings(guests_.index()));
  }
  const std::size_t things = camera_count() + world().targets().tracks().all().size();
  return move.jumped ? limits::kRoomTurnWork : things * static_cast<std::size_t>(1 + move.speed);
}

// Added cameras run on the wall clock, while the log's position is their present.
Surroundings LogShow::surroundings(const CameraIndex& cameras) const {
  Surroundings room = world().surroundings(cameras);
  room.now = world().time_of(tick_);
  room.present = {.time = move_.position / world().settings().tick_rate,
                  .dt = move_.speed * room.dt,
                  .jumped = move_.jumped};
  return room;
}

// Only the poses at the new position tell how far back they read, so it may have to wind twice.
Result<> LogShow::wind(const Deck::Move& move) {
  CAMRIG_TRY(reel_.wind_to(move.position, guests_.history_needed()));
  const Seconds history = history_needed(move.position);
  CAMRIG_TRY(reel_.wind_to(move.position, history));
  if (move.jumped) {
    reel_.limit_history(history);
  }
  recorded_.show(reel_, move, world().time_of(1));
  return {};
}

// A pose comes with the targets as they were at its playhead.
Seconds LogShow::history_needed(double position) const {
  Seconds history =
      std::max(guests_.history_needed(), keeps_whole_history_ ? world().settings().history : 0);
  for (const NamedPose& recorded : reel_.before()) {
    history = std::max(history, (position * world().time_of(1)) - recorded.pose.time);
  }
  return history;
}

std::size_t LogShow::camera_count() const {
  return std::max(reel_.player().cameras().all().size(), recorded_.poses().size()) +
         guests_.all().size();
}

// A camera that the log has only at other times is one seek away.
Result<> LogShow::check_camera(std::string_view name) const {
  if (survey_.cameras.contains(name) || guests_.find(name) != nullptr) {
    return {};
  }
  std::vector<std::string_view> names(survey_.cameras.begin(), survey_.cameras.end());
  for (const Camera* guest : guests_.all()) {
    names.push_back(guest->name());
  }
  return no_such("camera", name, names);
}

const Pose* LogShow::pose_of(std::string_view camera) const {
  if (const Camera* guest = guests_.find(camera)) {
    const std::optional<Pose>& pose = guest->pose();
    return pose ? &*pose : nullptr;
  }
  const NamedPose* recorded = find_pose(recorded_.poses(), camera);
  return recorded != nullptr ? &recorded->pose : nullptr;
}

void LogShow::visit_poses(const PoseVisitor& visit) const {
  auto recorded = recorded_.poses().begin();
  const auto end = recorded_.poses().end();
  for (const Camera* guest : guests_.all()) {
    for (; recorded != end && recorded->camera < guest->name(); ++recorded) {
      visit(recorded->camera, recorded->pose);
    }
    if (const std::optional<Pose>& pose = guest->pose()) {
      visit(guest->name(), *pose);
    }
  }
  for (; recorded != end; ++recorded) {
    visit(recorded->camera, recorded->pose);
  }
}

void LogShow::describe(Frame frame, v1::Description& out) const {
  describe_world(world(), frame, out);
  out.set_tick(tick_);
  deck_.describe(*out.mutable_playback());

  // Another build's log may have poses of a camera that this one cannot set up.
  std::map<std::string, v1::CameraInfo> infos;
  for (const auto& camera : reel_.player().cameras().all()) {
    describe_camera(*camera, frame, infos[camera->name()]);
  }
  for (const Camera* guest : guests_.all()) {
    describe_camera(*guest, frame, infos[guest->name()]);
  }
  visit_poses([&](const std::string& camera, const Pose& pose) {
    write_pose(camera, pose, frame, *infos[camera].mutable_pose());
  });
  for (auto& [name, info] : infos) {
    info.set_name(name);
    info.set_recorded(guests_.find(name) == nullptr);
    *out.add_cameras() = std::move(info);
  }
}

Timeline LogShow::timeline(std::string_view camera) const {
  Timeline timeline{
      .span = {world().time_of(survey_.span.first), world().time_of(survey_.span.last)},
      .cuts = survey_.cuts.of(camera),
      .events = survey_.events,
      .gaps = gaps_};
  // A bake's log has no wall clock.
  if (const mcap::Nanos start = reel_.player().origin().start_unix; start != 0) {
    timeline.unix_time = static_cast<double>(start) / mcap::kNanosPerSecond;
  }
  return timeline;
}

}  // namespace camrig
