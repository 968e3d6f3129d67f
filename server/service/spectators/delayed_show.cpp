#include "service/spectators/delayed_show.h"

#include <algorithm>

#include "base/overloaded.h"
#include "camrig/v1/camrig.pb.h"
#include "room/cues.h"
#include "service/spectators/withholding.h"
#include "wire/description.h"
#include "wire/poses.h"

namespace camrig {

DelayedShow::DelayedShow(const Room& live, Seconds delay, std::shared_ptr<Room> past)
    : live_(live),
      delay_(delay),
      line_(live, delay, std::move(past)),
      is_opening_(live.tick() == 0) {
  if (!live.cameras().all().empty()) {
    adopt_cameras();
  }
}

// With their state, so that one that was steered stays where it was left. A take must name a camera
// that exists, so takes are listed last.
void DelayedShow::adopt_cameras() {
  adopted_at_ = live_.time_of(live_.tick());
  if (!load_state(live_.save_cameras(), twins_)) {
    twins_ = {};
  }
  std::vector<SetCamera> takes;
  for (const auto& camera : live_.cameras().all()) {
    set_twin({.name = camera->name()});
    SetCamera set{camera->name(), std::string(camera->type().kind.name), camera->params()};
    if (auto take = set.params.extract("take")) {
      takes.push_back({.name = set.name, .params = {{"take", take.mapped()}}});
    }
    line_.push({.action = std::move(set), .time = adopted_at_});
  }
  for (SetCamera& take : takes) {
    line_.push({.action = std::move(take), .time = adopted_at_});
  }
}

void DelayedShow::hear(const Command& command) {
  const auto* camera = std::get_if<SetCamera>(&command.action);
  if (camera != nullptr && is_opening_ && command.client == 0) {
    line_.list_at_once(*camera);
  } else {
    line_.push(command);
  }
  std::visit(Overloaded{
                 [&](const SetCamera& set) { set_twin(set); },
                 [&](const RemoveCamera& remove) { remove_twin(remove.name); },
                 [&](const SetPlayhead& set) { cue_twin(set); },
                 [&](const auto& /*input_or_for_the_world*/) {
                   std::ignore = world().apply_to_cameras(command, twins_);
                 },
             },
             command.action);
}

// A camera with too little delay has a twin too, for the sake of those that direct or watch it.
void DelayedShow::set_twin(SetCamera set) {
  const Seconds delay = delay_set_for(*live_.cameras().find(set.name)).value_or(0);
  set.params["delay"] =
      std::min(std::max(delay, line_.delay() + kFeedMargin), limits::kDelaySeconds);
  if (twins_.set(set) && delay >= delay_) {
    given_[set.name] = twins_.find(set.name);
  } else {
    given_.erase(set.name);
  }
}

void DelayedShow::remove_twin(const std::string& name) {
  given_.erase(name);
  cuts_.forget(name);
  std::ignore = twins_.remove(name);
}

void DelayedShow::cue_twin(const SetPlayhead& set) {
  const Camera* twin = twins_.find(set.camera);
  if (twin == nullptr) {
    return;
  }
  std::optional<Cue> cue = Cue{set.time, set.back, set.speed, set.duration};
  if (set.live || set.source_time) {
    // A source time that the delayed world cannot place is one that it has not reached.
    cue = cue_for(set, *twin, world()).value_or(Cue::live());
  }
  if (!given_.contains(set.camera)) {
    cue = cue_in_the_past(*cue, *twin);
  }
  twins_.cue(set.camera, cue.value_or(Cue::live()));
}

// A director can take the replay of a camera that is nearer to live than its twin. The twin shows
// the same moment, or no replay at all if that moment is too new.
std::optional<Cue> DelayedShow::cue_in_the_past(Cue cue, const Camera& twin) const {
  if (!cue.jumps()) {
    return twin.replay() != nullptr ? std::optional(cue) : std::nullopt;
  }
  if (cue.back) {
    const Seconds original =
        delay_set_for(*live_.cameras().find(twin.name())).value_or(kFeedMargin);
    *cue.back -= delay_set_for(twin).value_or(0) - original;
  }
  const Seconds newest = live_.time_of(live_.tick()) - twin.lag();
  return cue.back.value_or(newest - cue.time.value_or(0)) >= 0 ? std::optional(cue) : std::nullopt;
}

std::size_t DelayedShow::step() {
  is_opening_ = false;
  const std::size_t work = line_.follow(live_);
  Surroundings room = surroundings(twins_);
  room.present.time = room.now;  // A twin's own delay is all of it, as its original's is.
  StateHash unused;
  twins_.step(room, unused);
  if (live_.tick() % live_.settings().tick_rate == 0) {
    cuts_.forget_before(history().start);
  }
  if (is_showing()) {
    cuts_.note_all(twins_);
  }
  return work + twins_.all().size();
}

Surroundings DelayedShow::surroundings(const CameraIndex& cameras) const {
  const Surroundings live = live_.surroundings(cameras);
  Surroundings room = world().surroundings(cameras);
  room.now = live.now;
  room.present = {.time = line_.horizon(), .dt = live.present.dt, .jumped = live.present.jumped};
  return room;
}

std::vector<std::string_view> DelayedShow::camera_names() const {
  std::vector<std::string_view> names;
  names.reserve(given_.size());
  for (const auto& [name, twin] : given_) {
    names.push_back(name);
  }
  return names;
}

Result<> DelayedShow::check_camera(std::string_view name) const {
  CAMRIG_TRY(check_not_withheld(name));
  return given_.contains(name) ? Result<>() : no_such("camera", name, camera_names());
}

Result<> DelayedShow::check_not_withheld(std::string_view name) const {
  const Camera* original = live_.cameras().find(name);
  if (original == nullptr || given_.contains(name)) {
    return {};
  }
  return withheld_camera(name, delay_set_for(*original), delay_);
}

const Pose* DelayedShow::shown_pose(const Camera& twin) const {
  const std::optional<Pose>& pose = twin.pose();
  return pose && is_showing() ? &*pose : nullptr;
}

const Pose* DelayedShow::pose_of(std::string_view camera) const {
  const auto given = given_.find(camera);
  return given != given_.end() ? shown_pose(*given->second) : nullptr;
}

void DelayedShow::visit_poses(const PoseVisitor& visit) const {
  for (const auto& [name, twin] : given_) {
    if (const Pose* pose = shown_pose(*twin)) {
      visit(name, *pose);
    }
  }
}

void DelayedShow::describe(Frame frame, v1::Description& out) const {
  describe_world(world(), frame, out);
  out.set_tick(live_.tick());
  for (const auto& [name, twin] : given_) {
    if (const Camera* listed = line_.listed().find(name)) {
      v1::CameraInfo& info = *out.add_cameras();
      describe_camera(*listed, frame, info);
      if (const Pose* pose = shown_pose(*twin)) {
        write_pose(name, *pose, frame, *info.mutable_pose());
      }
    }
  }
}

TimeSpan DelayedShow::history() const {
  return {std::max(line_.horizon() - live_.settings().history, 0.0),
          std::max(line_.horizon(), 0.0)};
}

Timeline DelayedShow::timeline(std::string_view camera) const {
  return recent_timeline(history(), cuts_.of(camera), world().events());
}

}  // namespace camrig
