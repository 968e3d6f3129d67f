#include <memory>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/common_options.h"
#include "cli/filming/export_options.h"
#include "cli/logs/replay_subcommands.h"
#include "cli/logs/reshoot_options.h"
#include "takes/log_export.h"
#include "takes/reshoot_frames.h"

namespace camrig {
namespace {

constexpr auto kReshootExamples = R"(Examples:
  camrig replay reshoot match.mcap --from 12:03 --to 12:04 --camera tv --set delay=auto --out fix.mcap
  camrig replay reshoot match.mcap --camera sky --rig orbit --set target=ball --fps 24 --out sky.chan
  camrig replay reshoot match.mcap --scene broadcast.toml --out cameras.glb --cuts -
  camrig replay reshoot match.mcap --out poses.csv

The targets, events and input are as recorded. With no changes, so are the poses.
--rig and --set hold throughout, for the cameras that --camera names or else for all.
The ending of --out chooses the format, as for `camrig bake`. A log keeps every camera.
To see what changed: camrig replay diff match.mcap fix.mcap)";

struct ReshootOptions {
  TakeOptions take;
  LogStretch stretch;
  ExportOptions output;
};

Result<> reshoot_to_file(const ReshootOptions& options) {
  const auto plan = load_reshoot(options.take, options.stretch);
  CAMRIG_TRY(plan);
  if (!plan->origin.is_this_build()) {
    fmt::print(stderr, "{} is from another build, so unchanged cameras may differ too\n",
               printable(plan->job.path));
  }
  if (names_a_log(options.output.out)) {
    return write_export(
        options.output, "reshoot", nullptr, [&](OutputFile& output, const BakeListener& listener) {
          return film_log(*plan, std::bind_front(&OutputFile::write, &output), listener);
        });
  }
  const auto setup = export_setup_of(*plan, options.output.fps);
  CAMRIG_TRY(setup);
  const auto format = export_format_of(options.output.out);
  CAMRIG_TRY(format);
  const NewExporter exporter = format->make(*setup);
  CAMRIG_TRY(exporter);
  return write_export(options.output, "reshoot", exporter->get(),
                      [&](OutputFile& /*output*/, const BakeListener& listener) {
                        return film_frames(*plan, *setup, listener, (*exporter)->target_listener());
                      });
}

}  // namespace

void add_replay_reshoot(CLI::App& replay, Job& job) {
  CLI::App* command =
      replay.add_subcommand("reshoot", "Film a log's action again with other cameras");
  const auto options = std::make_shared<ReshootOptions>();
  command->add_option("LOG", options->take.tracks, "A replay log (.mcap)")->required();
  add_export_options(*command, options->output);
  add_stretch_options(*command, options->stretch);
  add_camera_options(*command, options->take);
  command->get_option("--rig")->description(
      "Another rig, or that of a new --camera; see `camrig rigs`");
  command->get_option("--set")->description("A parameter to change; may be repeated");
  command->get_option("--scene")->description("A TOML scene, whose cameras replace the log's");
  command->get_option("--camera")
      ->description("Change and write only this camera; may be repeated");
  add_level_options(*command, options->take.level);
  add_frame_option(*command, options->take.table.frame, "Axes and units of --set and of tables");
  command->footer(kReshootExamples);

  command->callback([&job, options] {
    check_take_paths(options->take, options->output.out, "--out");
    if (options->output.cuts) {
      check_take_paths(options->take, *options->output.cuts, "--cuts");
    }
    check_export_usage(options->output);
    job = [options] { return reshoot_to_file(*options); };
  });
}

}  // namespace camrig
