#include "files/bake.h"

#include <algorithm>
#include <filesystem>
#include <memory>

#include <CLI/CLI.hpp>
#include <unistd.h>

#include "base/limits.h"
#include "base/text.h"
#include "cli/interruption.h"
#include "cli/subcommand.h"
#include "cli/table_options.h"
#include "files/bake_plan.h"
#include "files/cells.h"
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
  std::optional<std::string> tracks;
  std::optional<std::string> scene;
  std::optional<std::string> inputs;
  std::optional<std::string> rig;
  std::vector<std::string> assignments;
  std::string out;
  std::optional<double> fps;
  std::optional<std::uint32_t> tick_rate;
  std::optional<Seconds> duration;
  TableOptions table;
};

// Drawn on standard error, if that is a terminal, and wiped at the end.
class ProgressBar {
 public:
  explicit ProgressBar(bool wanted) : visible_(wanted && isatty(STDERR_FILENO) == 1) {}

  void show(double fraction) {
    const int percent = static_cast<int>(fraction * 100);
    if (visible_ && percent != std::exchange(percent_, percent)) {
      fmt::print(stderr, "\r[{:<{}}] {:3}%", std::string(percent * kWidth / 100, '#'), kWidth,
                 percent);
    }
  }

  void wipe() const {
    if (percent_ >= 0) {
      fmt::print(stderr, "\r{:{}}\r", "", kWidth + 7);
    }
  }

 private:
  static constexpr int kWidth = 40;

  bool visible_;
  int percent_ = -1;
};

Result<BakeJob> load_bake_job(const BakeOptions& options) {
  BakeJob job{.duration = options.duration, .fps = options.fps};
  const auto into = [](auto& place) { return [&](auto value) { place = std::move(value); }; };
  // The scene comes first because it is small: a slip in it is reported at once.
  if (options.scene) {
    CAMRIG_TRY(load_scene(*options.scene).map(into(job.scene)));
  }
  const auto params = parse_assignments(options.assignments);
  CAMRIG_TRY(params);
  if (options.inputs) {
    CAMRIG_TRY(load_inputs(*options.inputs, options.table).map(into(job.inputs)));
  }
  if (options.tracks) {
    CAMRIG_TRY(load_tracks(*options.tracks, options.table).map(into(job.tracks)));
    fmt::print(stderr, "{}\n", job.tracks.summary);
  }
  if (options.rig) {
    CAMRIG_TRY(
        scene_of_rig(*options.rig, *params, options.table.frame, job.tracks).map(into(job.scene)));
  }
  job.scene.settings.tick_rate = options.tick_rate.value_or(job.scene.settings.tick_rate);
  return job;
}

Result<> bake_to_file(const BakeOptions& options) {
  const auto job = load_bake_job(options);
  CAMRIG_TRY(job);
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
      append_pose_row(rows, camera, pose, options.table.frame);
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

void check_bake_paths(const BakeOptions& options) {
  const std::array sources{options.tracks, options.scene, options.inputs};
  if (std::ranges::count(sources, std::string(kStandardStream)) > 1) {
    throw CLI::ValidationError("only one of TRACKS, --scene and --inputs can be standard input");
  }
  if (options.out == kStandardStream) {
    return;
  }
  for (const auto& source : sources) {
    std::error_code absent;
    const std::string path = source == kStandardStream ? "/dev/stdin" : source.value_or("");
    if (std::filesystem::equivalent(path, options.out, absent)) {
      throw CLI::ValidationError("--out", quote(options.out) + " is also an input of this bake");
    }
  }
  if (!lower_case(options.out).ends_with(".csv")) {
    throw CLI::ValidationError("--out", fmt::format("the ending chooses the format, and must be "
                                                    ".csv, for a pose table; not {}",
                                                    quote(options.out)));
  }
}

void check_bake_usage(const BakeOptions& options) {
  if (!options.scene && !options.rig) {
    throw CLI::ValidationError("say what films: --rig RIG or --scene SCENE");
  }
  if (!options.tracks && !options.inputs && !options.duration) {
    throw CLI::ValidationError(
        "give TRACKS, or else --duration or --inputs to say how long to film");
  }
  check_bake_paths(options);
}

CLI::Validator above_zero_up_to(double most) {
  const auto problem = [most](const std::string& text) {
    const double number = parse_number(text).value_or(0);
    return number > 0 && number <= most
               ? std::string()
               : fmt::format("must be above 0 and at most {:g}, not {}", most, quote(text));
  };
  return {problem, ""};
}

}  // namespace

void add_bake(CLI::App& app, Job& job) {
  CLI::App* command =
      app.add_subcommand("bake", "Film a track table, and write the poses to a file");
  const auto options = std::make_shared<BakeOptions>();
  command->add_option("TRACKS", options->tracks, "A track table, or - for standard input");
  CLI::Option* rig =
      command->add_option("--rig", options->rig, "One camera with this rig; see `camrig rigs`")
          ->type_name("RIG");
  command->add_option("--set", options->assignments, "A parameter of that rig; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false)
      ->needs(rig);
  command->add_option("--scene", options->scene, "The cameras and movers of a TOML scene")
      ->type_name("SCENE")
      ->excludes(rig);
  command->add_option("--out", options->out, "A .csv file, or - for standard output")
      ->type_name("FILE")
      ->required();
  command
      ->add_option("--fps", options->fps, "Poses a second in the output (default: the tick rate)")
      ->type_name("N")
      ->check(above_zero_up_to(limits::kBakeFps));
  command
      ->add_option("--tick-rate", options->tick_rate,
                   "Ticks a second (default: the scene's, or 60)")
      ->type_name("N")
      ->check(above_zero_up_to(limits::kTickRate));
  command->add_option("--inputs", options->inputs, "A table of look, zoom, pan and move input")
      ->type_name("TABLE");
  command
      ->add_option("--duration", options->duration, "Film for this long (default: all of TRACKS)")
      ->type_name("SECONDS")
      ->check(above_zero_up_to(limits::kBakeSeconds));
  add_table_options(*command, options->table);
  command->footer(kBakeExamples);

  command->callback([&job, options] {
    check_bake_usage(*options);
    job = [options] { return bake_to_file(*options); };
  });
}

}  // namespace camrig
