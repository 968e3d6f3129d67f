#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/prefetch.h"
#include "camera/cast_reader.h"
#include "camera/instant_replay.h"
#include "camera/pose.h"
#include "camera/seat.h"
#include "camera/settings.h"
#include "camera/stages/avoid/last_check.h"
#include "camera/watched_camera.h"
#include "math/state_hash.h"

namespace camrig {

// Parameters that a rig has accepted, ready to be given to a camera.
struct CameraSetup {
  const RigType* type = nullptr;
  Tuning tuning;
  std::string watched_camera;
  std::vector<std::string> sources;
};

// Checks `tuning` as a whole, on a scratch rig.
Result<CameraSetup> check_setup(const RigType& type, Tuning tuning);

// A rig and a playhead, and the stages between the rig's shot and the pose that is published.
class Camera {
 public:
  // Only to be loaded.
  Camera() = default;
  // Its first pose has the cut count `last_cut + 1`.
  Camera(std::string name, CameraSetup setup, std::uint32_t last_cut, std::uint64_t serial);

  // Takes effect in the next step: through a transition, or with `cut` at once.
  void change(CameraSetup setup, bool cut);

  // Sends its playhead back, or changes the speed of it, from the next step.
  void cue(const Cue& cue) { (replay_ ? *replay_ : replay_.emplace()).cue(cue); }

  void step(const Surroundings& room);

  // A director runs a copy of each source at its own playhead. The copy is given the changes and
  // the input of `original`, which must have been followed in every tick since it was copied.
  void step_as_copy(const Camera& original, const Moment& director, bool with_input);

  // Hints for a step that is coming. Each needs the memory that the one before it loads.
  void prefetch_self() const;
  void prefetch_parts() const;
  void prefetch_samples(const Tracks& tracks) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const RigType& type() const { return *type_; }
  // Those that have been set, in canonical form.
  [[nodiscard]] const Params& params() const { return params_; }
  [[nodiscard]] std::string_view watched_camera() const { return rig_->watched_camera(); }
  [[nodiscard]] const std::vector<std::string>& sources() const { return sources_; }
  [[nodiscard]] bool reads_cameras() const { return watched_ || type_->directs; }
  // Differs from that of any other camera that has had the name.
  [[nodiscard]] std::uint64_t serial() const { return serial_; }
  // Behind the present, while it is live.
  [[nodiscard]] Seconds lag() const { return delay_ + settings_.foresight; }
  // Null while it is live.
  [[nodiscard]] const InstantReplay* replay() const { return replay_.get(); }
  [[nodiscard]] const Lens& lens() const { return settings_.lens; }
  // The point of interest at the last tick, if there is a target and it is not lost.
  [[nodiscard]] const std::optional<Vec3>& subject() const { return subject_point_; }
  // The target that it films now. Empty if there is none, or several.
  [[nodiscard]] std::string_view subject_name() const;
  // The pose, with how far off its point of interest is. There must be one.
  [[nodiscard]] Shot shot() const;
  [[nodiscard]] std::uint32_t cuts() const { return cuts_; }
  Seat& seat() { return seat_; }

  // Nothing, until the camera has had something to film.
  [[nodiscard]] const std::optional<Pose>& pose() const { return pose_; }

  // Covers what it shows. What lies behind that is compared at checkpoints.
  void hash(StateHash& hash) const;
  // Unlike most, it keeps its parameters too.
  void keep(Archive& archive);

 private:
  // What the next step must make up for. Each includes those before it.
  enum class Pending : std::uint8_t { Nothing, NewSettings, NewStart };

  // The changes between two steps, taken together, for copies to follow.
  struct Changes {
    std::uint64_t count = 0;  // Of all so far.
    Params named;
    bool cut = false;
  };

  void expect(Pending pending) { pending_ = std::max(pending_, pending); }
  void start_afresh() {
    pending_ = Pending::NewStart;
    cut_ = true;
  }
  // `given` stands in for the seat's controls.
  void run(const Surroundings& room, const Playhead::Step& playhead, Seconds reach,
           const Controls* given);
  void perform(const Surroundings& room, const Playhead::Step& playhead, Seconds reach,
               const Controls* given);
  void take_up(const Surroundings& room, const Playhead::Step& playhead);
  Seconds following_dt(const Surroundings& room, const Playhead::Step& playhead, Seconds reach);
  std::optional<Shot> view_before(const Surroundings& room, const Playhead::Step& playhead,
                                  Seconds reach);
  Shot film(Moment moment, const Playhead::Step& playhead);
  void correct(Shot& shot, const Moment& moment);
  Shot show(const Shot& wanted, const TransitionSettings& transition, const Surroundings& room,
            const Solids& solids);
  void publish(const Shot& view, const Subject& subject, Seconds dt);
  void hold(PoseStatus status, const Surroundings& room, const Playhead::Step& playhead);
  void stamp(const Surroundings& room, const Playhead::Step& playhead,
             std::optional<Seconds> source_time);

  CameraSettings settings_;
  const RigType* type_ = nullptr;
  Boxed<Rig> rig_;
  Stages stages_;
  Pending pending_ = Pending::NewStart;
  bool cut_ = true;  // It is to be shown at once, and not through a transition.
  bool new_rig_ = false;
  bool stepped_ = false;  // Since the last change.
  bool had_scenery_ = false;
  bool steering_ = false;  // In the last step.
  std::uint32_t cuts_ = 0;
  Seconds delay_ = 0;
  Playhead playhead_;
  Boxed<InstantReplay> replay_;
  double settling_ = 0;  // From 0 to 1: how fast it is closing on a frozen subject.
  Seat seat_;
  Boxed<Footprint> footprint_;  // Of its foresight.
  CastReader subject_;
  std::optional<Pose> pose_;
  std::optional<Vec3> subject_point_;
  Boxed<WatchedCamera> watched_;
  LastCheck last_check_;
  Transition transition_;
  // A steady step reads nothing from here on, nor most of `transition_`.
  std::string name_;
  Params params_;
  std::vector<std::string> sources_;
  Changes changes_;
  std::uint64_t serial_ = 0;
};

}  // namespace camrig
