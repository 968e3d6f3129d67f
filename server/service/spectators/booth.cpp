#include "service/spectators/booth.h"

#include <algorithm>
#include <utility>

#include "camera/catalogue.h"
#include "camrig/v1/camrig.pb.h"
#include "service/spectators/delayed_show.h"
#include "wire/description.h"
#include "wire/poses.h"
#include "wire/values.h"

namespace camrig {
namespace {

// A stranger's cameras run in the room's tick, so they are kept small.
constexpr std::size_t kOwnListItems = 64;
constexpr Seconds kOwnForesight = 5;
// At a cut a camera reads all the foresight of each of its targets, in one step.
constexpr Seconds kOwnTargetForesight = 256;

// A room keeps a little more than its `history`, so that one with none can still be filmed.
constexpr Seconds kSpareHistory = 1;

Failure deny_field(std::string_view field, const std::string& why) {
  return Failure(
      Error{ErrorCode::PermissionDenied, fmt::format("{} {}", field, why), std::string(field)});
}

std::optional<double> number_named(const Params& params, std::string_view name) {
  const auto found = params.find(name);
  const double* number = found != params.end() ? found->second.as<double>() : nullptr;
  return number != nullptr ? std::optional(*number) : std::nullopt;
}

// Its foresight times its targets. A group that names none has all that are `in_room`.
Seconds target_foresight_of(const RigType& type, const Params& params, std::size_t in_room) {
  const auto given = [&](std::string_view name) -> const Value* {
    const auto found = params.find(name);
    return found != params.end() && !found->second.is_null() ? &found->second : nullptr;
  };
  const Value* targets = given("targets");
  const Value::List* list = targets != nullptr ? targets->as<Value::List>() : nullptr;
  std::size_t count = type.kind.name == "group" && given("target") == nullptr ? in_room : 1;
  if (list != nullptr && !list->empty()) {
    count = list->size();
  }
  return static_cast<double>(count) * number_named(params, "foresight").value_or(0);
}

Result<> check_fit_for_spectator(const RigType& type, const Params& params) {
  const auto needs_camera = [](const ParamSpec& spec) { return spec.type == ParamType::Camera; };
  if (type.directs || std::ranges::any_of(type.kind.table, needs_camera)) {
    return deny_field("rig", fmt::format("must not be {} for a spectator's own camera, since that "
                                         "rig reads other cameras",
                                         type.kind.name));
  }
  for (const auto& [name, value] : params) {
    if (const auto* list = value.as<Value::List>();
        list != nullptr && list->size() > kOwnListItems) {
      return over_limit("own_camera_items",
                        "{} has {} items; the limit for a spectator's own camera is {}",
                        printable(name), list->size(), kOwnListItems);
    }
  }
  if (const double foresight = number_named(params, "foresight").value_or(0);
      foresight > kOwnForesight) {
    return over_limit("own_camera_foresight",
                      "foresight is {:g} s; the limit for a spectator's own camera is {:g}",
                      foresight, kOwnForesight);
  }
  return {};
}

}  // namespace

Result<> Booth::apply(const Command& command) {
  if (const auto* set = std::get_if<SetCamera>(&command.action)) {
    return set_camera(*set);
  }
  const std::string* name = camera_named_by(command.action);
  if (name == nullptr) {
    return fail(ErrorCode::PermissionDenied, "a spectator may drive only cameras of its own");
  }
  if (cameras_.find(*name) == nullptr) {
    return not_own(*name);
  }
  if (std::holds_alternative<RemoveCamera>(command.action)) {
    delays_.erase(*name);
  }
  return world().apply_to_cameras(command, cameras_);
}

// The same whether or not the room has such a camera.
Failure Booth::not_own(std::string_view name) const {
  return fail(ErrorCode::PermissionDenied, "camera {} is not this spectator's own; {}", quote(name),
              rules_.cameras == 0
                  ? "this room gives spectators no cameras (spectator_cameras is 0)"
                  : "to make one, give a rig and a name that the room's cameras do not have");
}

Result<> Booth::check_can_make(const SetCamera& set) const {
  CAMRIG_TRY(check_name("name", set.name));
  if (rules_.cameras == 0 || set.rig.empty() || shown_.check_camera(set.name)) {
    return not_own(set.name);
  }
  if (cameras_.all().size() >= rules_.cameras) {
    return over_limit("spectator_cameras",
                      "this spectator is at the room's limit of {} cameras of its own",
                      rules_.cameras);
  }
  return {};
}

Result<> Booth::check_lag(const SetCamera& set) const {
  if (const auto delay = number_named(set.params, "delay"); delay && *delay < rules_.delay) {
    return deny_field("delay", fmt::format("must be at least {:g} s for a spectator of this room, "
                                           "not {:g}",
                                           rules_.delay, *delay));
  }
  const Camera* camera = cameras_.find(set.name);
  const auto after = [&](std::string_view name, Seconds shift) {
    const bool stays = camera != nullptr && !set.params.contains(name);
    return stays ? number_named(camera->params(), name).value_or(0)
                 : number_named(set.params, name).value_or(shift) - shift;
  };
  const Seconds most = world().settings().history + kSpareHistory;
  if (const Seconds lag = after("delay", held_back_) + after("foresight", 0); lag > most) {
    return invalid_field("delay",
                         "and foresight must come to at most {:g} s, which is as far back as the "
                         "room remembers, not {:g}",
                         held_back_ + most, held_back_ + lag);
  }
  return {};
}

Result<> Booth::check_target_foresight(const RigType& type, const SetCamera& set) const {
  const std::size_t in_room = world().targets().size();
  Params after = set.params;
  Seconds others = 0;
  Seconds before = 0;
  for (const auto& camera : cameras_.all()) {
    const Seconds seconds = target_foresight_of(camera->type(), camera->params(), in_room);
    if (camera->name() == set.name) {
      before = seconds;
      after.insert(camera->params().begin(), camera->params().end());
    } else {
      others += seconds;
    }
  }
  // If the room has grown, a change that asks for no more is still taken.
  if (const Seconds asked = target_foresight_of(type, after, in_room);
      asked > before && others + asked > kOwnTargetForesight) {
    return over_limit("own_target_foresight",
                      "foresight times targets would come to {:g} s over this spectator's own "
                      "cameras; the limit is {:g}",
                      others + asked, kOwnTargetForesight);
  }
  return {};
}

Result<> Booth::set_camera(SetCamera set) {
  const Camera* camera = cameras_.find(set.name);
  CAMRIG_TRY(camera != nullptr ? Result<>() : check_can_make(set));
  const Result<const RigType*> type =
      camera != nullptr && set.rig.empty() ? &camera->type() : find_rig(set.rig);
  CAMRIG_TRY(type);
  CAMRIG_TRY(check_fit_for_spectator(**type, set.params));
  CAMRIG_TRY(check_lag(set));
  CAMRIG_TRY(check_target_foresight(**type, set));
  if (held_back_ == 0 || (camera != nullptr && !set.params.contains("delay"))) {
    return cameras_.set(set);
  }
  Value& delay = set.params["delay"];
  const Value asked = delay.is_null() ? Value(rules_.delay) : delay;
  if (const auto* seconds = asked.as<double>()) {
    delay = std::max(*seconds - held_back_, kFeedMargin);
  }
  CAMRIG_TRY(cameras_.set(set));
  delays_[set.name] = asked;
  return {};
}

void Booth::follow() {
  const Present present = shown_.surroundings(cameras_).present;
  ++unfilmed_.steps;
  unfilmed_.dt += present.dt;
  unfilmed_.jumped = unfilmed_.jumped || present.jumped;
}

void Booth::film() {
  const Unfilmed unfilmed = std::exchange(unfilmed_, {});
  Surroundings room = shown_.surroundings(cameras_);
  // After a long gap its cameras cut, as the room's do after a stall.
  if ((unfilmed.steps - 1) * room.dt > limits::kCatchUpSeconds) {
    room.present.jumped = true;
  } else if (unfilmed.steps > 1) {
    // A camera takes any difference between the two for a change of pace, so none may be rounding.
    const bool keeps_pace = room.present.dt == room.dt;
    room.dt *= unfilmed.steps;
    room.present.dt = keeps_pace ? room.dt : unfilmed.dt;
    room.present.jumped = unfilmed.jumped;
  }
  StateHash unused;
  cameras_.step(room, unused);
}

Result<> Booth::check_camera(std::string_view name) const {
  return cameras_.find(name) != nullptr ? Result<>() : shown_.check_camera(name);
}

Result<> Booth::check_not_withheld(std::string_view name) const {
  return cameras_.find(name) != nullptr ? Result<>() : shown_.check_not_withheld(name);
}

const Pose* Booth::pose_of(std::string_view camera) const {
  return cameras_.find(camera) != nullptr ? cameras_.pose_of(camera) : shown_.pose_of(camera);
}

void Booth::visit_poses(const PoseVisitor& visit) const {
  const auto own = cameras_.all();
  auto next = own.begin();
  const auto visit_own = [&] {
    const Camera& camera = **next++;
    if (const std::optional<Pose>& pose = camera.pose()) {
      visit(camera.name(), *pose);
    }
  };
  const auto merge = [&](const std::string& name, const Pose& pose) {
    while (next != own.end() && (*next)->name() < name) {
      visit_own();
    }
    if (next == own.end() || (*next)->name() != name) {
      visit(name, pose);
    }
  };
  shown_.visit_poses(std::cref(merge));
  while (next != own.end()) {
    visit_own();
  }
}

void Booth::describe(Frame frame, v1::Description& out) const {
  shown_.describe(frame, out);
  auto& infos = *out.mutable_cameras();
  const auto is_hidden = [&](const v1::CameraInfo& info) {
    return cameras_.find(info.name()) != nullptr;
  };
  infos.erase(std::ranges::remove_if(infos, is_hidden).begin(), infos.end());
  for (const auto& camera : cameras_.all()) {
    v1::CameraInfo& info = *infos.Add();
    describe_camera(*camera, frame, info);
    info.set_own(true);
    if (const auto delay = delays_.find(camera->name()); delay != delays_.end()) {
      write_value(delay->second, (*info.mutable_params()->mutable_fields())["delay"]);
    }
    if (const std::optional<Pose>& pose = camera->pose()) {
      write_pose(camera->name(), *pose, frame, *info.mutable_pose());
    }
  }
  std::sort(infos.pointer_begin(), infos.pointer_end(),
            [](const auto* a, const auto* b) { return a->name() < b->name(); });
}

// As with the cameras that are added to a log, no cuts are kept for its own.
Timeline Booth::timeline(std::string_view camera) const {
  return shown_.timeline(cameras_.find(camera) != nullptr ? "" : camera);
}

}  // namespace camrig
