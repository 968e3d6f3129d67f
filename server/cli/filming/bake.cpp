#include "files/bake.h"

#include <memory>

#include <CLI/CLI.hpp>

#include "cli/filming/export_options.h"
#include "cli/filming/take_options.h"
#include "cli/subcommand.h"
#include "takes/log_export.h"

namespace camrig {
namespace {

constexpr auto kBakeExamples = R"(Examples:
  camrig bake lap.csv --rig chase --set distance=8 --out camera.csv
  camrig bake match.csv --frame z_up --scene broadcast.toml --fps 59.94 --out cameras.glb
  camrig bake match.csv --scene broadcast.toml --camera goal --fps 24 --out goal.chan
  camrig bake car.csv --time-unit ms --columns time=Stamp,x=East,y=Up,z=South --rig chase --out -
  camrig bake round.csv --rig director --events kills.csv --out camera.csv --cuts -
  camrig bake --scene walk.toml --inputs controls.csv --duration 20 --out cameras.csv

The ending of --out chooses the format: .csv for a pose table, .gltf or .glb for cameras and
targets in glTF, .chan for Nuke, and .tum or .txt for TUM. The last three hold one camera.
.mcap is a replay log of the whole room, for `camrig replay`.
An existing output file is replaced only when the bake has succeeded.)";

struct BakeOptions {
  TakeOptions take;
  ExportOptions output;
};

Result<> bake_to_file(const BakeOptions& options) {
  auto job = load_take(options.take);
  CAMRIG_TRY(job);
  job->fps = options.output.fps;
  const auto plan = plan_take(*job);
  CAMRIG_TRY(plan);
  const auto format = take_format_of(options.output.out);
  CAMRIG_TRY(format);
  const NewExporter made = format->make(export_setup_of(*job, *plan, options.take.table.frame));
  CAMRIG_TRY(made);
  Exporter& exporter = **made;
  return write_export(options.output, "bake", &exporter,
                      [&](OutputFile& output, const BakeListener& listener) {
                        return bake(*job, *plan, listener, exporter.target_listener(),
                                    exporter.room_listener(output));
                      });
}

void check_bake_usage(const BakeOptions& options) {
  check_take_usage(options.take, options.output.out);
  if (options.output.cuts) {
    check_take_paths(options.take, *options.output.cuts, "--cuts");
  }
  check_export_usage(options.output);
  if (names_a_log(options.output.out) && !options.take.cameras.empty()) {
    throw CLI::ValidationError("--camera",
                               "a log holds every camera at every tick, so leave this out");
  }
}

}  // namespace

void add_bake(CLI::App& app, Job& job) {
  CLI::App* command =
      app.add_subcommand("bake", "Film a track table, and write the poses to a file");
  const auto options = std::make_shared<BakeOptions>();
  add_export_options(*command, options->output);
  add_take_options(*command, options->take);
  command->footer(kBakeExamples);

  command->callback([&job, options] {
    check_bake_usage(*options);
    job = [options] { return bake_to_file(*options); };
  });
}

}  // namespace camrig
