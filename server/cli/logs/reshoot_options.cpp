#include "cli/logs/reshoot_options.h"

#include "base/text.h"
#include "cli/logs/log_input.h"
#include "files/scenes/assignments.h"

namespace camrig {
namespace {

Result<> load_changes(const TakeOptions& options, ReshootJob& job) {
  const auto params = parse_assignments(options.assignments);
  CAMRIG_TRY(params);
  job.change = {options.rig.value_or(""), *params, options.table.frame};
  if (options.scene) {
    CAMRIG_TRY(
        load_take_scene(*options.scene).map([&](Scene scene) { job.scene = std::move(scene); }));
  }
  Scene holder;
  CAMRIG_TRY(use_chosen_level(options.level, {&holder, 1}));
  if (!holder.actions.empty()) {
    job.level = std::get<SetLevel>(holder.actions.front()).level;
  }
  return {};
}

}  // namespace

Result<ReshootPlan> load_reshoot(const TakeOptions& options, const LogStretch& stretch) {
  ReshootJob job{.path = options.tracks.value_or(""), .cameras = options.cameras};
  CAMRIG_TRY(load_changes(options, job));
  const auto player = open_player(job.path, RerunScope::World);
  CAMRIG_TRY(player);
  const Result<LogSpan> ticks = ticks_of(stretch, **player);
  if (!ticks) {
    return in_log(job.path, ticks.error());
  }
  job.stretch = *ticks;
  auto plan = plan_reshoot(std::move(job), **player);
  CAMRIG_TRY(plan);
  for (const std::string& note : plan->notes) {
    fmt::print(stderr, "{}\n", note);
  }
  return plan;
}

}  // namespace camrig
