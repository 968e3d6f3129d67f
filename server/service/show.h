#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "room/journal.h"
#include "room/room.h"
#include "service/timeline.h"

namespace camrig::v1 {
class Description;
class Playback;
class Pose;
class SetPlayback;
}  // namespace camrig::v1

namespace camrig {

// All that a client can learn of a show.
class ShowView {
 public:
  using PoseVisitor = std::function<void(const std::string& camera, const Pose& pose)>;

  virtual ~ShowView() = default;

  // For its settings, targets, events and scenery. Its tick and its cameras need not be the show's.
  [[nodiscard]] virtual const Room& world() const = 0;
  // The last step, for cameras that are not the show's.
  [[nodiscard]] virtual Surroundings surroundings(const CameraIndex& cameras) const {
    return world().surroundings(cameras);
  }

  [[nodiscard]] virtual std::size_t camera_count() const = 0;
  // Fails unless a client may ask for this camera's poses and cuts.
  [[nodiscard]] virtual Result<> check_camera(std::string_view name) const = 0;
  // The same, but it passes a camera that does not exist.
  [[nodiscard]] virtual Result<> check_not_withheld(std::string_view /*name*/) const { return {}; }
  // Null if there is no such camera, or it has no pose now.
  [[nodiscard]] virtual const Pose* pose_of(std::string_view camera) const = 0;
  // In order of name.
  virtual void visit_poses(const PoseVisitor& visit) const = 0;

  // The most targets and obstacles that one pose can carry.
  [[nodiscard]] virtual std::size_t things_to_see() const;
  // Adds them to a pose, as they were at its time. False if that is not known yet.
  [[nodiscard]] virtual bool write_sights(Frame frame, v1::Pose& out) const;

  // All but the names of rooms, and the catalogue.
  virtual void describe(Frame frame, v1::Description& out) const = 0;
  // It holds until the next change.
  [[nodiscard]] virtual Timeline timeline(std::string_view camera) const = 0;
};

// What a served room shows: live action, or a log. The service knows nothing else of either.
class Show : public ShowView {
 public:
  using Listener = std::function<void(const Command& command)>;

  // Only a live show is resumed, before anything else is done to it.
  virtual void resume(const Resumption& /*resumption*/) {}
  // Takes effect in the next step. A refused command changes nothing.
  virtual Result<> apply(const Command& command) = 0;
  // Fails if `apply` refuses all changes to the world, so that a long one need not be read first.
  [[nodiscard]] virtual Result<> check_world_can_change() const = 0;
  virtual Result<> set_playback(const v1::SetPlayback& request, v1::Playback& reply) = 0;
  virtual Result<Journal*> journal() = 0;
  // Finishes its log, if it has one. No step may follow.
  virtual void close_journal() {}

  // Ticks keep pace with the wall clock, so some are skipped after a stall. Returns the work done,
  // as a count of cameras and targets.
  virtual std::size_t step(Tick tick) = 0;
  // Follows each step, for what can wait until its frames have been sent.
  virtual void finish_step() {}

  // From now on `listener`, unless it is empty, hears each command that `world` accepts, and each
  // step is one of `world`. False if that cannot be, since the show is not live.
  virtual bool listen(const Listener& /*listener*/) { return false; }
  // While it is needed, `world` can be read as far back as its settings' `history`.
  virtual void keep_whole_history(bool /*is_needed*/) {}
};

// Null if the action is not for a camera.
inline const std::string* camera_named_by(const Action& action) {
  if (!is_for_camera(action)) {
    return nullptr;
  }
  return std::visit(
      [](const auto& each) -> const std::string* {
        if constexpr (requires { each.camera; }) {
          return &each.camera;
        } else if constexpr (requires { each.name; }) {
          return &each.name;
        }
        return nullptr;
      },
      action);
}

}  // namespace camrig
