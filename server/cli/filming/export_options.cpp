#include "cli/filming/export_options.h"

#include <csignal>
#include <filesystem>

#include <CLI/CLI.hpp>
#include <unistd.h>

#include "base/limits.h"
#include "base/text.h"
#include "cli/interruption.h"
#include "cli/progress_bar.h"
#include "files/exports/cut_table.h"
#include "files/tables/cells.h"
#include "files/text_file.h"
#include "takes/log_export.h"

namespace camrig {
namespace {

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

double read_fps(const std::string& text) {
  const double fps = parse_rate(text).value_or(0);
  if (fps <= 0 || fps > limits::kBakeFps) {
    throw CLI::ValidationError(
        "--fps", fmt::format("must be a number or ratio above 0 and at most {}, not {}",
                             limits::kBakeFps, quote(text)));
  }
  return fps;
}

void check_cuts_usage(const ExportOptions& options, const std::string& cuts) {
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

}  // namespace

void add_export_options(CLI::App& command, ExportOptions& options) {
  command
      .add_option("-o,--out", options.out,
                  "A .csv, .gltf, .glb, .chan, .tum or .mcap file, or - for standard output")
      ->type_name("FILE")
      ->required();
  command
      .add_option("--cuts", options.cuts, "Also write the shots and their reasons, as .csv or -")
      ->type_name("FILE");
  command
      .add_option_function<std::string>(
          "--fps", [&fps = options.fps](const std::string& text) { fps = read_fps(text); },
          "Poses a second in the output, as 24 or 30000/1001 (default: the tick rate)")
      ->type_name("N");
}

void check_export_usage(const ExportOptions& options) {
  if (const auto format = take_format_of(options.out); !format) {
    throw CLI::ValidationError("--out", format.error().message);
  }
  if (names_a_log(options.out) && options.fps) {
    throw CLI::ValidationError("--fps",
                               "a log holds every camera at every tick, so leave this out");
  }
  if (options.cuts) {
    check_cuts_usage(options, *options.cuts);
  }
}

Result<> write_export(const ExportOptions& options, std::string_view what, Exporter* exporter,
                      const Filming& film) {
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
      return fail(ErrorCode::Unavailable, "the {} was interrupted", what);
    }
    bar.show(progress);
    count += poses.size();
    CAMRIG_TRY(cuts.add_frame(poses));
    return exporter != nullptr ? exporter->add_frame(poses, *output) : Result<>();
  };
  const Result<> filmed = film(*output, add_frame);
  bar.wipe();
  CAMRIG_TRY(filmed);
  if (exporter != nullptr) {
    CAMRIG_TRY(exporter->finish(*output));
  }
  CAMRIG_TRY(output->commit());
  CAMRIG_TRY(cuts.commit());
  if (to_file) {
    fmt::print(stderr, "{}: {}\n", source_name_of(options.out), counted(count, "pose"));
  }
  return {};
}

}  // namespace camrig
