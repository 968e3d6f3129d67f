#include "room/cameras.h"

#include <algorithm>
#include <span>

#include "camera/catalogue.h"
#include "room/camera_links.h"

namespace camrig {
namespace {

// The rig and parameters that `command` leaves a camera with. `camera` is null for a new one.
Result<CameraSetup> setup_after(const SetCamera& command, const Camera* camera) {
  if (command.rig.empty() && camera == nullptr) {
    return invalid_field("rig", "is required, since camera {} does not exist yet",
                         quote(command.name));
  }
  const Result<const RigType*> type = command.rig.empty() ? &camera->type() : find_rig(command.rig);
  CAMRIG_TRY(type);
  const Kind& kind = (*type)->kind;
  Params current =
      camera != nullptr ? carry_over(camera->type().kind, camera->params(), kind) : Params();
  Result<Tuning> tuning = retune(kind, std::move(current), command.params, command.frame);
  CAMRIG_TRY(tuning);
  return check_setup(**type, std::move(*tuning));
}

// A large room does not fit the cache, and waiting for memory would double a camera's cost.
void prefetch_after(std::span<const std::unique_ptr<Camera>> cameras, std::size_t index,
                    const Tracks& tracks) {
  // Each track's samples are in a page of their own, and the CPU stalls to look a page up. It can
  // look up several at once.
  constexpr std::size_t kTogether = 4;
  constexpr std::size_t kSamplesAhead = 2;
  constexpr std::size_t kPartsAhead = kSamplesAhead + kTogether + 1;
  constexpr std::size_t kSelfAhead = kPartsAhead + 2;
  if (index + kSelfAhead >= cameras.size()) {
    return;
  }
  cameras[index + kSelfAhead]->prefetch_self();
  cameras[index + kPartsAhead]->prefetch_parts();
  if (index % kTogether == 0) {
    for (const auto& camera : cameras.subspan(index + kSamplesAhead, kTogether)) {
      camera->prefetch_samples(tracks);
    }
  }
}

}  // namespace

Cameras::List::const_iterator Cameras::place_of(std::string_view name) const {
  return std::ranges::lower_bound(
      cameras_, name, {}, [](const auto& camera) -> std::string_view { return camera->name(); });
}

const Camera* Cameras::find(std::string_view name) const {
  const auto place = place_of(name);
  return place != cameras_.end() && (*place)->name() == name ? place->get() : nullptr;
}

const Pose* Cameras::pose_of(std::string_view name) const {
  const Camera* camera = find(name);
  if (camera == nullptr) {
    return nullptr;
  }
  const std::optional<Pose>& pose = camera->pose();
  return pose ? &*pose : nullptr;
}

Failure Cameras::not_found(std::string_view name) const {
  std::vector<std::string_view> names;
  for (const auto& camera : cameras_) {
    names.push_back(camera->name());
  }
  return no_such("camera", name, names);
}

Result<> Cameras::set(const SetCamera& command) {
  CAMRIG_TRY(check_name("name", command.name));
  const Camera* existing = find(command.name);
  if (existing == nullptr && cameras_.size() >= limits::kCamerasPerRoom) {
    return over_limit("cameras", "the room is at its limit of {} cameras", limits::kCamerasPerRoom);
  }
  Result<CameraSetup> setup = setup_after(command, existing);
  CAMRIG_TRY(setup);
  CAMRIG_TRY(check_links(*this, command.name, *setup));

  const auto place = place_of(command.name);
  if (existing != nullptr) {
    (*place)->change(std::move(*setup), command.cut);
  } else {
    cameras_.insert(place, std::make_unique<Camera>(command.name, std::move(*setup), removed_cuts_,
                                                    ++cameras_made_));
  }
  longest_lag_ = std::max(longest_lag_, find(command.name)->lag());
  return {};
}

Result<> Cameras::remove(std::string_view name) {
  const Camera* camera = find(name);
  if (camera == nullptr) {
    return not_found(name);
  }
  removed_cuts_ = std::max(removed_cuts_, camera->cuts());
  cameras_.erase(place_of(name));
  return {};
}

Result<> Cameras::drive(std::string_view name, ClientId client, const InputState& state,
                        Seconds now) {
  if (find(name) == nullptr) {
    return not_found(name);
  }
  (*place_of(name))->seat().report(client, state, now);
  return {};
}

void Cameras::leave(ClientId client) {
  for (const auto& camera : cameras_) {
    camera->seat().leave(client);
  }
}

void Cameras::step(const Surroundings& room, StateHash& hash) {
  watchers_.clear();
  longest_lag_ = 0;
  const auto step_one = [&](Camera& camera) {
    camera.step(room);
    hash.add(camera);
    if (const InstantReplay* replay = camera.replay()) {
      longest_lag_ = std::max(longest_lag_, replay->lag());
    }
  };
  for (std::size_t index = 0; index < cameras_.size(); ++index) {
    prefetch_after(cameras_, index, room.tracks);
    Camera* camera = cameras_[index].get();
    longest_lag_ = std::max(longest_lag_, camera->lag());
    if (!camera->reads_cameras()) {
      step_one(*camera);
    } else {
      watchers_.push_back(camera);
    }
  }
  for (Camera* camera : watchers_) {
    step_one(*camera);
  }
}

void Cameras::keep(Archive& archive) {
  archive.keep(longest_lag_, removed_cuts_, cameras_made_);
  const std::size_t count = archive.keep_count(cameras_.size());
  if (!archive.is_loading()) {
    for (const auto& camera : cameras_) {
      archive.keep(*camera);
    }
    return;
  }
  cameras_.clear();
  archive.require(count <= limits::kCamerasPerRoom);
  while (cameras_.size() < count && archive.is_sound()) {
    auto camera = std::make_unique<Camera>();
    archive.keep(*camera);
    archive.require(
        archive.is_sound() && place_of(camera->name()) == cameras_.end() &&
        check_links(
            *this, camera->name(),
            {&camera->type(), {}, std::string(camera->watched_camera()), camera->sources()}));
    if (archive.is_sound()) {
      cameras_.push_back(std::move(camera));
    }
  }
}

}  // namespace camrig
