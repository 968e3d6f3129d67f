#include "files/bake.h"

#include <csignal>
#include <filesystem>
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
#include "files/cut_table.h"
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
  camrig bake round.csv --rig director --events kills.csv --out camera.csv --cuts -
  camrig bake --scene walk.toml --inputs controls.csv --duration 20 --out cameras.csv

The ending of --out chooses the format: .csv for a pose table, .gltf or .glb for cameras and
targets in glTF, .chan for Nuke, and .tum or .txt for TUM. The last three hold one camera.
An existing output file is replaced only when the bake has succeeded.)";

struct BakeOptions {
  TakeOptions take;
  std::string out;
  std::optional<std::string> cuts;
  std::optional<double> fps;
};

// Writes the cut table, if one is wanted.
class CutsOutput {
 public:
  Result<> open(const std::optional<std::string>& path) {
    if (!path) {
      return {};
    }
    // Or a reader that leaves one output's pipe would strand the other's draft.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    auto file = OutputFile::create(*path);
    CAMRIG_TRY(file);
    return file_.emplace(std::move(*file)).write(kCutTableHeader);
  }

  Result<> add_frame(std::span<const BakedPose> poses) {
    if (!file_) {
      return {};
    }
    std::string rows;
    for (const auto& [camera, pose] : poses) {
      table_.append_row(rows, camera, pose);
    }
    return file_->write(rows);
  }

  Result<> commit() { return file_ ? file_->commit() : Result<>(); }

 private:
  std::optional<OutputFile> file_;
  CutTable table_;
};

Result<> bake_to_file(const BakeOptions& options) {
  auto job = load_take(options.take);
  CAMRIG_TRY(job);
  job->fps = options.fps;
  const auto plan = plan_take(*job);
  CAMRIG_TRY(plan);
  const auto format = export_format_of(options.out);
  CAMRIG_TRY(format);
  const NewExporter made =
      format->make({.job = *job, .plan = *plan, .frame = options.take.table.frame});
  CAMRIG_TRY(made);
  Exporter& exporter = **made;
  catch_interruptions();
  auto output = OutputFile::create(options.out);
  CAMRIG_TRY(output);
  CutsOutput cuts;
  CAMRIG_TRY(cuts.open(options.cuts));

  const bool to_file = options.out != kStandardStream;
  ProgressBar bar((to_file && options.cuts != kStandardStream) || isatty(STDOUT_FILENO) != 1);
  std::size_t count = 0;
  const auto add_frame = [&](std::span<const BakedPose> poses, double progress) -> Result<> {
    if (interrupted()) {
      return fail(ErrorCode::Unavailable, "the bake was interrupted");
    }
    bar.show(progress);
    count += poses.size();
    CAMRIG_TRY(cuts.add_frame(poses));
    return exporter.add_frame(poses, *output);
  };
  const Result<> baked = bake(*job, *plan, add_frame, exporter.target_listener());
  bar.wipe();
  CAMRIG_TRY(baked);
  CAMRIG_TRY(exporter.finish(*output));
  CAMRIG_TRY(output->commit());
  CAMRIG_TRY(cuts.commit());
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

void check_cuts_usage(const BakeOptions& options, const std::string& cuts) {
  check_take_usage(options.take, cuts, "--cuts");
  if (cuts != kStandardStream && !lower_case(cuts).ends_with(".csv")) {
    throw CLI::ValidationError("--cuts", "must be - or end in .csv; not " + quote(cuts));
  }
  const auto resolved = [](const std::string& path) {
    std::error_code ignored;  // Creating the file will report it.
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  if (resolved(cuts) == resolved(options.out)) {
    throw CLI::ValidationError("--cuts", "must not be the same as --out");
  }
}

void check_bake_usage(const BakeOptions& options) {
  check_take_usage(options.take, options.out);
  if (const auto format = export_format_of(options.out); !format) {
    throw CLI::ValidationError("--out", format.error().message);
  }
  if (options.cuts) {
    check_cuts_usage(options, *options.cuts);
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
  command
      ->add_option("--cuts", options->cuts, "Also write the shots and their reasons, as .csv or -")
      ->type_name("FILE");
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
