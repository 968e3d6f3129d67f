#include "cli/filming/take_options.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include <CLI/CLI.hpp>

#include "base/limits.h"
#include "base/text.h"
#include "cli/common_options.h"
#include "cli/filming/table_options.h"
#include "files/scenes/assignments.h"
#include "files/text_file.h"
#include "takes/log_export.h"

namespace camrig {
void check_take_paths(const TakeOptions& options, const std::string& out,
                      const std::string& option) {
  const std::array sources{options.tracks, options.scene, options.inputs, options.events,
                           options.level.path};
  if (std::ranges::count(sources, std::string(kStandardStream)) > 1) {
    throw CLI::ValidationError(
        "only one of TRACKS, --scene, --inputs and --events can be standard input");
  }
  if (out == kStandardStream) {
    return;
  }
  for (const auto& source : sources) {
    std::error_code absent;
    const std::string path = source == kStandardStream ? "/dev/stdin" : source.value_or("");
    if (std::filesystem::equivalent(path, out, absent)) {
      throw CLI::ValidationError(option,
                                 quote(out) + " is also an input, and would be overwritten");
    }
  }
}

void add_camera_options(CLI::App& command, TakeOptions& options) {
  CLI::Option* rig =
      command.add_option("--rig", options.rig, "One camera with this rig; see `camrig rigs`")
          ->type_name("RIG");
  CLI::Option* set =
      command.add_option("--set", options.assignments, "A parameter of that rig; may be repeated")
          ->type_name("KEY=VALUE")
          ->allow_extra_args(false);
  command.add_option("--scene", options.scene, "The cameras and movers of a TOML scene")
      ->type_name("FILE")
      ->excludes(rig, set);
  add_names_option(command, "--camera", options.cameras,
                   "Only this camera of the scene; may be repeated");
}

void add_take_options(CLI::App& command, TakeOptions& options) {
  command.add_option("TRACKS", options.tracks, "A track table, or - for standard input");
  add_camera_options(command, options);
  command
      .add_option("--tick-rate", options.tick_rate, "Ticks a second (default: the scene's, or 60)")
      ->type_name("N")
      ->check(above_zero_up_to(limits::kTickRate));
  command.add_option("--inputs", options.inputs, "A table of look, zoom, pan and move input")
      ->type_name("FILE");
  command.add_option("--events", options.events, "A table of events, for directors and shake")
      ->type_name("FILE");
  add_seconds_option(command, "--duration", options.duration,
                     "Film for this long (default: all of TRACKS)")
      ->check(seconds_above_zero())
      ->check(seconds_up_to(limits::kBakeSeconds));
  add_level_options(command, options.level);
  add_table_options(command, options.table);
}

void check_take_usage(const TakeOptions& options, const std::string& out) {
  if (options.tracks && names_a_log(*options.tracks)) {
    throw CLI::ValidationError("to film a log again, use `camrig replay reshoot`");
  }
  if (!options.scene && !options.rig) {
    throw CLI::ValidationError("say what films: --rig RIG or --scene SCENE");
  }
  if (!options.tracks && !options.inputs && !options.duration) {
    throw CLI::ValidationError(
        "give TRACKS, or else --duration or --inputs to say how long to film");
  }
  check_take_paths(options, out, "--out");
}

Result<Scene> load_take_scene(const std::string& path) {
  Result<Scene> scene = load_scene(path);
  if (scene && !scene->outputs.empty()) {
    fmt::print(stderr, "the scene's [outputs] are ignored; only `camrig serve` sends them\n");
  }
  return scene;
}

Result<BakeJob> load_take(const TakeOptions& options) {
  BakeJob job{.duration = options.duration, .cameras = options.cameras};
  const auto into = [](auto& place) { return [&](auto value) { place = std::move(value); }; };
  // The scene comes first because it is small: a slip in it is reported at once.
  if (options.scene) {
    CAMRIG_TRY(load_take_scene(*options.scene).map(into(job.scene)));
  }
  const auto params = parse_assignments(options.assignments);
  CAMRIG_TRY(params);
  TableOptions table = options.table;
  if (options.tracks) {
    CAMRIG_TRY(load_tracks(*options.tracks, table).map(into(job.tracks)));
    fmt::print(stderr, "{}\n", job.tracks.summary);
    table.time_near = job.tracks.middle();
  }
  if (options.inputs) {
    CAMRIG_TRY(load_inputs(*options.inputs, table).map(into(job.inputs)));
  }
  if (options.events) {
    CAMRIG_TRY(load_events(*options.events, table).map(into(job.events)));
  }
  if (options.rig) {
    CAMRIG_TRY(
        scene_of_rig(*options.rig, *params, options.table.frame, job.tracks).map(into(job.scene)));
  }
  CAMRIG_TRY(use_chosen_level(options.level, {&job.scene, 1}));
  warn_of_level_misfit(job.scene, job.tracks);
  job.scene.settings.tick_rate = options.tick_rate.value_or(job.scene.settings.tick_rate);
  return job;
}

Result<BakePlan> plan_take(const BakeJob& job) {
  auto plan = plan_bake(job);
  if (plan && !plan->events_summary.empty()) {
    fmt::print(stderr, "{}\n", plan->events_summary);
  }
  return plan;
}

}  // namespace camrig
