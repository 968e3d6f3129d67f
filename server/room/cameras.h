#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "camera/camera.h"
#include "room/command.h"

namespace camrig {

// A room's cameras.
class Cameras final : public CameraIndex {
 public:
  Result<> set(const SetCamera& command);
  Result<> remove(std::string_view name);
  // The camera must exist.
  void cue(std::string_view name, const Cue& cue) { (*place_of(name))->cue(cue); }
  Result<> drive(std::string_view name, ClientId client, const InputState& state, Seconds now);
  void leave(ClientId client);

  // Steps each camera and adds it to `hash`. Those that read other cameras go last.
  void step(const Surroundings& room, StateHash& hash);

  // In order of name.
  [[nodiscard]] std::span<const std::unique_ptr<Camera>> all() const { return cameras_; }
  [[nodiscard]] const Camera* find(std::string_view name) const override;
  // Null if there is no such camera, or it has no pose yet.
  [[nodiscard]] const Pose* pose_of(std::string_view name) const;

  // The error for a camera that does not exist.
  [[nodiscard]] Failure not_found(std::string_view name) const;

  // How far behind the room the furthest playhead is. No replay takes it past the room's history.
  [[nodiscard]] Seconds longest_lag() const { return longest_lag_; }

  void keep(Archive& archive);

 private:
  using List = std::vector<std::unique_ptr<Camera>>;

  [[nodiscard]] List::const_iterator place_of(std::string_view name) const;

  List cameras_;
  std::vector<Camera*> watchers_;  // Scratch space for `step`.
  Seconds longest_lag_ = 0;
  // New cameras count on from removed ones, so a name that is used again still shows a cut.
  std::uint32_t removed_cuts_ = 0;
  std::uint64_t cameras_made_ = 0;
};

}  // namespace camrig
