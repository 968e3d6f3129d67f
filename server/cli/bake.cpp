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
#include "files/output_file.h"
#include "files/pose_table.h"
#include "files/text_file.h"

namespace camrig {
namespace {

constexpr auto kBakeExamples = R"(Examples:
  camrig bake lap.csv --rig chase --set distance=8 --out camera.csv
  camrig bake match.csv --frame z_up --scene broadcast.toml --fps 59.94 --out cameras.csv
  camrig bake car.csv --time-unit ms --columns time=Stamp,x=East,y=Up,z=South --rig chase --out -
  camrig bake --scene walk.toml --inputs controls.csv --duration 20 --out cameras.csv

An existing output file is replaced only when the bake has succeeded.)";

struct BakeOptions {
  TakeOptions take;
  std::string out;
  std::optional<double> fps;
};

Result<> bake_to_file(const BakeOptions& options) {
  auto job = load_take(options.take);
  CAMRIG_TRY(job);
  job->fps = options.fps;
  catch_interruptions();
  auto output = OutputFile::create(options.out);
  CAMRIG_TRY(output);

  const bool to_file = options.out != kStandardStream;
  ProgressBar bar(to_file || isatty(STDOUT_FILENO) != 1);
  std::string rows(kPoseTableHeader);  // Held back until there is a pose to put under it.
  std::size_t count = 0;
  const Result<> baked = bake(*job, [&](std::span<const BakedPose> poses, double progress) {
    if (interrupted()) {
      return Result<>(fail(ErrorCode::Unavailable, "the bake was interrupted"));
    }
    bar.show(progress);
    for (const auto& [camera, pose] : poses) {
      append_pose_row(rows, camera, pose, options.take.table.frame);
    }
    count += poses.size();
    return poses.empty() ? Result<>() : output->write(std::exchange(rows, {}));
  });
  bar.wipe();
  CAMRIG_TRY(baked);
  CAMRIG_TRY(output->commit());
  if (to_file) {
    fmt::print(stderr, "{}: {} {}\n", source_name_of(options.out), count,
               count == 1 ? "pose" : "poses");
  }
  return {};
}

void check_bake_usage(const BakeOptions& options) {
  check_take_usage(options.take, options.out);
  if (options.out != kStandardStream && !lower_case(options.out).ends_with(".csv")) {
    throw CLI::ValidationError("--out", fmt::format("the ending chooses the format, and must be "
                                                    ".csv, for a pose table; not {}",
                                                    quote(options.out)));
  }
}

}  // namespace

void add_bake(CLI::App& app, Job& job) {
  CLI::App* command =
      app.add_subcommand("bake", "Film a track table, and write the poses to a file");
  const auto options = std::make_shared<BakeOptions>();
  command->add_option("--out", options->out, "A .csv file, or - for standard output")
      ->type_name("FILE")
      ->required();
  command
      ->add_option("--fps", options->fps, "Poses a second in the output (default: the tick rate)")
      ->type_name("N")
      ->check(above_zero_up_to(limits::kBakeFps));
  add_take_options(*command, options->take);
  command->footer(kBakeExamples);

  command->callback([&job, options] {
    check_bake_usage(*options);
    job = [options] { return bake_to_file(*options); };
  });
}

}  // namespace camrig
