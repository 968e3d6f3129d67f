#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "camera/playhead.h"
#include "camera/pose.h"
#include "camera/settings.h"
#include "camera/watched_camera.h"
#include "world/driver.h"

namespace camrig {

// Parameters that a rig has accepted, ready to be given to a camera.
struct CameraSetup {
  const RigType* type = nullptr;
  Tuning tuning;
  std::string watched_camera;
};

// Checks `tuning` as a whole, on a scratch rig.
Result<CameraSetup> check_setup(const RigType& type, Tuning tuning);

// A rig and a playhead, and the stages between the rig's shot and the pose that is published.
class Camera {
 public:
  // Its first pose has the cut count `last_cut + 1`.
  Camera(std::string name, CameraSetup setup, std::uint32_t last_cut);

  // Takes effect in the next step: through a transition, or with `cut` at once.
  void change(CameraSetup setup, bool cut);

  // `watched` is the latest pose of the camera that `watched_camera` names, if it has one.
  void step(const Surroundings& room, const Pose* watched);

  // Hints for a step that is coming. Each needs the memory that the one before it loads.
  void prefetch_self() const;
  void prefetch_parts() const;
  void prefetch_samples(const Tracks& tracks) const { subject_.prefetch_samples(tracks); }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const RigType& type() const { return *type_; }
  // Those that have been set, in canonical form.
  [[nodiscard]] const Params& params() const { return params_; }
  [[nodiscard]] std::string_view watched_camera() const { return rig_->watched_camera(); }
  [[nodiscard]] Seconds lag() const { return delay_ + settings_.foresight; }
  [[nodiscard]] const Lens& lens() const { return settings_.lens; }
  // The point of interest at the last tick, if there is a target and it is not lost.
  [[nodiscard]] const std::optional<Vec3>& subject() const { return subject_point_; }
  [[nodiscard]] std::uint32_t cuts() const { return cuts_; }
  Driver& driver() { return driver_; }

  // Nothing, until the camera has had something to film.
  [[nodiscard]] const std::optional<Pose>& pose() const { return pose_; }

  void hash(StateHash& hash) const;

 private:
  // What the next step must make up for. Each includes those before it.
  enum class Pending : std::uint8_t { Nothing, NewSettings, NewStart };

  void expect(Pending pending) { pending_ = std::max(pending_, pending); }
  void start_afresh() {
    pending_ = Pending::NewStart;
    cut_ = true;
  }
  std::optional<Shot> view_before(const Surroundings& room, const Playhead::Step& playhead);
  Shot film(Moment moment, const Playhead::Step& playhead);
  void publish(const Shot& view, const Subject& subject, bool cut, Seconds dt);
  void hold(PoseStatus status);
  void stamp(const Surroundings& room, const Playhead::Step& playhead,
             std::optional<Seconds> source_time);

  CameraSettings settings_;
  const RigType* type_ = nullptr;
  Boxed<Rig> rig_;
  Stages stages_;
  Pending pending_ = Pending::NewStart;
  bool cut_ = true;  // It is to be shown at once, and not through a transition.
  bool new_rig_ = false;
  bool was_steering_ = false;
  std::uint32_t cuts_;
  Seconds delay_ = 0;
  Playhead playhead_;
  Driver driver_;
  SubjectReader subject_;
  std::optional<Pose> pose_;
  std::optional<Vec3> subject_point_;
  Boxed<WatchedCamera> watched_;
  Transition transition_;
  // A steady step reads nothing from here on, nor most of `transition_`.
  std::string name_;
  Params params_;
};

}  // namespace camrig
