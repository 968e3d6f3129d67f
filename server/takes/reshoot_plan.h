#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "files/scenes/scene.h"
#include "takes/stretch_survey.h"

namespace camrig {

// What is held on a camera throughout, over whatever the log says to it.
struct CameraChange {
  std::string rig;  // Empty for the log's.
  Params params;
  Frame frame;

  [[nodiscard]] bool empty() const { return rig.empty() && params.empty(); }
  // The setup that it makes of the log's. `named` has its own parameters.
  [[nodiscard]] Result<CameraSetup> applied_to(const RigType& type, const Params& values) const;
};

// What to film again, and how (docs/debugging.md).
struct ReshootJob {
  std::string path;
  LogSpan stretch;
  // Those that are changed and whose poses are wanted; all if empty.
  std::vector<std::string> cameras;
  CameraChange change;
  std::optional<Scene> scene;  // In place of `change`.
  std::shared_ptr<const Level> level;
  bool with_coverage = false;

  [[nodiscard]] bool wants(std::string_view camera) const;
  [[nodiscard]] bool changes_anything() const { return !change.empty() || scene || level; }
};

// All that is settled about a reshoot before its first tick. Times are room times.
struct ReshootPlan {
  ReshootJob job;
  LogOrigin origin;
  Seconds from = 0;
  Seconds to = 0;
  // Up to here the log holds the action for every wanted camera, whatever its lag.
  Seconds filmed_until = 0;
  Seconds longest_lag = 0;  // Of all cameras.
  Seconds longest_wanted_lag = 0;
  // The ticks in which the wanted cameras show what the log's showed during the job's stretch.
  LogSpan on_air;
  bool wanted_read_cameras = false;  // If not, they can be filmed without the others.

  std::vector<Action> additions;  // To the log's room, the level included.
  NameSet added_cameras;
  bool replaces_level = false;

  std::map<std::string, double> aspects;  // For each wanted camera.
  Seconds target_seconds = 0;
  std::vector<Event> events;  // From a little before `from`.
  std::vector<Hole> holes;
  Coverages coverage;              // Of the recorded cameras, if the job asks for it.
  std::vector<std::string> notes;  // For standard error.

  // Whether the log has no say in the setup of this camera.
  [[nodiscard]] bool owns(const std::string& camera) const {
    return job.scene || added_cameras.contains(camera);
  }
};

// An error in reading the log at `path`, as the user is told it.
Failure in_log(const std::string& path, const Error& error);

// Reads the stretch through, and refuses a job that names what the log does not have. `player` is
// of `job.path`, in `RerunScope::World`.
Result<ReshootPlan> plan_reshoot(ReshootJob job, LogPlayer& player);

}  // namespace camrig
