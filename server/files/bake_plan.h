#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "files/bake.h"

namespace camrig {

// All that is settled about a bake before its first tick.
struct BakePlan {
  Seconds start = 0;  // Room time 0, on the tables' clock.
  double fps = 0;
  std::uint64_t frames = 0;
  // The scene's, with no delay, and with each foresight a whole number of ticks.
  std::vector<Action> actions;
  std::map<std::string, Seconds> foresights;  // For every camera.
  std::map<std::string, double> aspects;      // For each camera whose poses are wanted.
  std::size_t scene_targets = 0;
  // Those of the job that lie in the span of the bake or of its tracks.
  // Their times are on the tables' clock.
  std::span<const Event> events;
  std::string events_summary;  // For standard error. Empty if the job has none.
};

// Refuses, quickly, a job that would film nothing or would run for too long. `job` must outlive
// the plan.
Result<BakePlan> plan_bake(const BakeJob& job);

// A scene of one camera, named "camera". If the rig needs a target and `params` names none, it is
// the only one in `tracks`.
Result<Scene> scene_of_rig(const std::string& rig, Params params, Frame frame,
                           const TrackTable& tracks);

}  // namespace camrig
