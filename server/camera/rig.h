#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/boxed.h"
#include "camera/lens.h"
#include "camera/playhead.h"
#include "camera/pose.h"
#include "camera/subject.h"
#include "camera/surroundings.h"
#include "math/archive.h"
#include "math/smoother.h"
#include "params/kind.h"
#include "params/reader.h"
#include "world/controls.h"

namespace camrig {

// Where a rig puts the camera.
struct Shot {
  Vec3 position{};
  Quat orientation = kUnrotated;
  // How far ahead the point of interest is. Transitions swing round that point.
  Metres focus_distance = 0;
  Degrees fov_degrees = 0;  // A rig leaves it at 0 unless it zooms: the lens then has its say.
  // What carries the camera round, such as an arm. The aim stage damps only the turn away from it.
  Quat mount = kUnrotated;
  // If the camera swings round with its subject's heading: that heading, as the rig has smoothed
  // it. Avoidance foresees from this where the camera will be.
  std::optional<Radians> heading;
  bool cut = false;  // The camera cannot travel here from where it was.

  void keep(Archive& archive) {
    archive.keep(position, orientation, focus_distance, fov_degrees, mount, heading, cut);
  }
};

inline Vec3 focus_of(const Shot& shot) {
  return shot.position + (shot.orientation * kForward * shot.focus_distance);
}

// All that a rig knows in one step.
struct Moment {
  const Surroundings& room;
  const Subject& subject;
  const Lens& lens;
  Seconds time = 0;   // The playhead.
  Seconds reach = 0;  // How far past it the room may be read: the foresight in force.
  Controls controls;
  // Both are zero when the camera only asks where the rig stands, as after a change of settings.
  // In a freeze only the first is. Neither is ever below zero.
  Seconds dt = 0;        // Of the action, for whatever follows the world.
  Seconds input_dt = 0;  // Of the viewer's clock, for whatever follows the user.
  // Drop all lag and go straight to the goal. The user's own view is kept.
  bool restart = false;
  // The rig has just taken over a running camera, so `shown` is another rig's.
  bool new_rig = false;
  const Shot* shown = nullptr;        // What the camera last showed, if anything.
  const Future* future = nullptr;     // Null without foresight.
  const Sighting* watched = nullptr;  // The camera that the rig watches, at the playhead.

  // How the playhead came here in this tick. For a director, to run its sources by.
  const Playhead::Step* playhead = nullptr;
  // The action need not keep time with the viewer's clock, as in a replay.
  bool off_pace = false;
  // It runs backwards, or last did. Foresight and the subject's velocity then look that way too.
  bool backwards = false;

  // No time passes on either clock: the camera only asks where the rig stands.
  [[nodiscard]] bool is_still() const { return input_dt == 0; }
  // For a move of the camera's own, such as a spin, which goes on round slowed or frozen action.
  [[nodiscard]] Seconds own_dt() const { return off_pace ? input_dt : dt; }
  // For what must keep up with both the user and the action, such as a limit on speed.
  [[nodiscard]] Seconds brisk_dt() const { return off_pace ? std::max(dt, input_dt) : input_dt; }
  // The spacing at which the future is read. Slow motion makes it no finer.
  [[nodiscard]] Seconds future_step() const {
    return off_pace ? std::max(std::abs(playhead->dt), room.dt) : playhead->dt;
  }

  // What stands in the way, `ahead` of the playhead.
  [[nodiscard]] Solids solids(Seconds ahead = 0) const {
    return room.scenery.at(room.tracks, backwards ? time - ahead : time + ahead, subject.name);
  }

  // The same step, for another subject.
  [[nodiscard]] Moment of(const Subject& other, const std::optional<Future>& its_future) const {
    return {room,    other,    lens,     time,     reach, controls,
            dt,      input_dt, restart,  new_rig,  shown, its_future ? &*its_future : nullptr,
            watched, playhead, off_pace, backwards};
  }
};

// What a director has on air, as of its last step.
struct Programme {
  std::shared_ptr<const Direction> direction;  // Null while there is nothing to show.
  PoseStatus status = PoseStatus::Tracking;
  bool cut = false;
  Seconds blend = 0;  // If above 0, the length of the blend by which the shot is joined.
  // A shot of the director's own goes through the camera's stages. A source has had its own.
  bool own = false;
  Subject subject;
  std::optional<Future> future;
  // The pose of a source that is on air with a replay of its own. It lasts until the tick ends.
  const Pose* replay = nullptr;
};

// How a camera moves. docs/adding-a-rig.md walks through writing one.
class Rig {
 public:
  virtual ~Rig() = default;
  [[nodiscard]] virtual std::unique_ptr<Rig> clone() const = 0;

  // Takes new settings. A running rig keeps its state.
  virtual void configure(ParamReader& params) = 0;
  virtual Shot step(const Moment& moment) = 0;
  // Names all state that its parameters do not give it, for checkpoints.
  virtual void keep(Archive& archive) = 0;

  // The name of another camera that the rig reads, or empty.
  [[nodiscard]] virtual std::string_view watched_camera() const { return {}; }

  // For a rig that `directs`: the cameras that it may show, and what it is showing.
  [[nodiscard]] virtual std::vector<std::string> sources() const { return {}; }
  [[nodiscard]] virtual const Programme* programme() const { return nullptr; }
};

// A rig's own defaults for the `lens.*` and `aim.*` parameters. As they stand, both stages rest.
struct FramingDefaults {
  double subject_size = 0;
  Seconds lead = 0;
  double dead_zone = 0;
  Seconds aim_smoothing = 0;
  std::optional<double> max_turn_rate;  // Degrees a second.
  std::optional<double> limit_zone;
};

// A row of the catalogue.
struct RigType {
  Kind kind;  // The catalogue fills in its table.
  std::unique_ptr<Rig> (*make)() = nullptr;
  bool needs_target = true;   // Without one, the subject is at the world's origin.
  bool rides_target = false;  // It looks out from its subject, and not at it.
  bool poses_bone = false;    // Its poses carry `local_orientation`.
  // Its user says where it stands, so it is not moved to keep its subject in sight unless asked.
  bool placed = false;
  // It has a `Programme`. Its stages (avoid and shake) get that subject, and only its own shots.
  bool directs = false;
  // It never moves, so its stages know from where it will see the future.
  bool stands_still = false;
  bool circles = false;         // It goes round its subject by itself, even in a freeze.
  bool zooms = false;           // It always sets the field of view, so it has no lens stage.
  bool films_everyone = false;  // With no target named, its subject is every target in the room.
  FramingDefaults framing;
};

template <typename T>
std::unique_ptr<Rig> make_rig() {
  return std::make_unique<T>();
}

}  // namespace camrig
