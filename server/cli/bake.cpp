#include "files/bake.h"

#include <memory>

#include <CLI/CLI.hpp>
#include <unistd.h>

#include "base/limits.h"
#include "base/text.h"
#include "cli/interruption.h"
#include "cli/progress_bar.h"
#include "cli/subcommand.h"
#include "cli/take_options.h"
#include "files/cells.h"
#include "files/exporter.h"
#include "files/output_file.h"
#include "files/text_file.h"

namespace camrig {
namespace {

constexpr auto kBakeExamples = R"(Examples:
  camrig bake lap.csv --rig chase --set distance=8 --out camera.csv
  camrig bake match.csv --frame z_up --scene broadcast.toml --fps 59.94 --out cameras.glb
  camrig bake match.csv --scene broadcast.toml --camera goal --fps 24 --out goal.chan
  camrig bake car.csv --time-unit ms --columns time=Stamp,x=East,y=Up,z=South --rig chase --out -
  camrig bake --scene walk.toml --inputs controls.csv --duration 20 --out cameras.csv

The ending of --out chooses the format: .csv for a pose table, .gltf or .glb for cameras and
targets in glTF, .chan for Nuke, and .tum or .txt for TUM. The last three hold one camera.
An existing output file is replaced only when the bake has succeeded.)";

struct BakeOptions {
  TakeOptions take;
  std::string out;
  std::vector<std::string> cameras;
  std::optional<double> fps;
};

NewExporter exporter_for(const BakeJob& job, const BakeOptions& options) {
  const auto format = export_format_of(options.out);
  CAMRIG_TRY(format);
  const auto plan = plan_bake(job);
  CAMRIG_TRY(plan);
  return format->make({.job = job, .plan = *plan, .frame = options.take.table.frame});
}

Result<> bake_to_file(const BakeOptions& options) {
  auto job = load_take(options.take);
  CAMRIG_TRY(job);
  job->fps = options.fps;
  job->cameras = options.cameras;
  const NewExporter made = exporter_for(*job, options);
  CAMRIG_TRY(made);
  Exporter& exporter = **made;
  catch_interruptions();
  auto output = OutputFile::create(options.out);
  CAMRIG_TRY(output);

  const bool to_file = options.out != kStandardStream;
  ProgressBar bar(to_file || isatty(STDOUT_FILENO) != 1);
  std::size_t count = 0;
  const auto add_frame = [&](std::span<const BakedPose> poses, double progress) -> Result<> {
    if (interrupted()) {
      return fail(ErrorCode::Unavailable, "the bake was interrupted");
    }
    bar.show(progress);
    count += poses.size();
    return exporter.add_frame(poses, *output);
  };
  const Result<> baked = bake(*job, add_frame, exporter.target_listener());
  bar.wipe();
  CAMRIG_TRY(baked);
  CAMRIG_TRY(exporter.finish(*output));
  CAMRIG_TRY(output->commit());
  if (to_file) {
    fmt::print(stderr, "{}: {} {}\n", source_name_of(options.out), count,
               count == 1 ? "pose" : "poses");
  }
  return {};
}

double read_fps(const std::string& text) {
  const double fps = parse_rate(text).value_or(0);
  if (fps <= 0 || fps > limits::kBakeFps) {
    throw CLI::ValidationError(
        "--fps", fmt::format("must be a number or ratio above 0 and at most {}, not {}",
                             limits::kBakeFps, quote(text)));
  }
  return fps;
}

void check_bake_usage(const BakeOptions& options) {
  check_take_usage(options.take, options.out);
  if (const auto format = export_format_of(options.out); !format) {
    throw CLI::ValidationError("--out", format.error().message);
  }
}

}  // namespace

void add_bake(CLI::App& app, Job& job) {
  CLI::App* command =
      app.add_subcommand("bake", "Film a track table, and write the poses to a file");
  const auto options = std::make_shared<BakeOptions>();
  command
      ->add_option("--out", options->out,
                   "A .csv, .gltf, .glb, .chan or .tum file, or - for standard output")
      ->type_name("FILE")
      ->required();
  command->add_option("--camera", options->cameras, "Write only this camera; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command
      ->add_option_function<std::string>(
          "--fps", [&fps = options->fps](const std::string& text) { fps = read_fps(text); },
          "Poses a second in the output, as 24 or 30000/1001 (default: the tick rate)")
      ->type_name("N");
  add_take_options(*command, options->take);
  command->footer(kBakeExamples);

  command->callback([&job, options] {
    check_bake_usage(*options);
    job = [options] { return bake_to_file(*options); };
  });
}

}  // namespace camrig
