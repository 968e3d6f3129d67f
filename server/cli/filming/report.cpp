#include <filesystem>
#include <limits>
#include <memory>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/filming/take_options.h"
#include "cli/interruption.h"
#include "cli/logs/reshoot_options.h"
#include "cli/progress_bar.h"
#include "cli/subcommand.h"
#include "files/output_file.h"
#include "files/tables/cells.h"
#include "files/text_file.h"
#include "report/measures.h"
#include "report/print.h"
#include "report/take.h"
#include "takes/log_export.h"
#include "takes/measured_log.h"

namespace camrig {
namespace {

constexpr auto kReportExamples = R"(Examples:
  camrig report lap.csv --rig chase --set smoothing=0.5
  camrig report match.csv --frame z_up --scene broadcast.toml --out report.html
  camrig report lap.csv --rig chase --json --min-in-frame 99 --max-acceleration 12 --max-cuts 0
  camrig report round.csv --rig director --events kills.csv --min-events-caught 7 --min-shot 2
  camrig report match.mcap --from 12:03 --to 12:04 --out report.html
  camrig report match.mcap --camera tv --set smoothing=0.5

A log (.mcap) is measured as it was recorded, or as `camrig replay reshoot` would change it.
Error is the distance from where the camera would be with no smoothing and no max_speed.
Acceleration and jerk are RMS. Lengths are in metres, whatever the --frame.
An event is caught if a party to it is in frame, in sight and readable one second before it.
If a camera misses a threshold, the report is still written and the exit status is 1.)";

enum class ReportFormat : std::uint8_t { Text, Json, Html };

struct ReportOptions {
  TakeOptions take;
  LogStretch stretch;
  std::string out{kStandardStream};
  bool json = false;
  std::vector<Threshold> thresholds;

  [[nodiscard]] bool is_of_log() const { return names_a_log(take.tracks.value_or("")); }
};

ReportFormat choose_report_format(const ReportOptions& options) {
  const std::string out = lower_case(options.out);
  if (out.ends_with(".json") || (options.json && out == kStandardStream)) {
    return ReportFormat::Json;
  }
  if (options.json) {
    throw CLI::ValidationError("--out",
                               "with --json it must end in .json; not " + quote(options.out));
  }
  if (out.ends_with(".html")) {
    return ReportFormat::Html;
  }
  if (out.ends_with(".txt") || out == kStandardStream) {
    return ReportFormat::Text;
  }
  throw CLI::ValidationError(
      "--out",
      "the ending chooses the format, and must be .txt, .json or .html; not " + quote(options.out));
}

std::string print_report(const Report& report, ReportFormat format, const TakeOptions& take) {
  if (format == ReportFormat::Html) {
    // Pages get passed around, so they name no folder.
    const std::filesystem::path source =
        source_name_of(take.tracks.value_or(take.scene.value_or(take.rig.value_or(""))));
    return report_html(report, source.filename().string());
  }
  return format == ReportFormat::Json ? report_json(report) : report_text(report);
}

Result<> check_thresholds(const Report& report, std::span<const Threshold> thresholds) {
  std::size_t missed = 0;
  for (const Threshold& threshold : thresholds) {
    const std::vector<std::string> misses = misses_of(report, threshold);
    for (const std::string& miss : misses) {
      fmt::print(stderr, "{}\n", miss);
    }
    missed += misses.empty() ? 0 : 1;
  }
  if (missed > 0) {
    return fail(ErrorCode::FailedPrecondition, "{} {} missed", missed,
                missed == 1 ? "threshold was" : "thresholds were");
  }
  return {};
}

using Measuring = std::function<Result<Report>(bool plotted, const ReportProgress& progress)>;

Result<> write_report(const ReportOptions& options, ReportFormat format, const Measuring& measure) {
  catch_interruptions();
  auto output = OutputFile::create(options.out);
  CAMRIG_TRY(output);

  ProgressBar bar(true);
  const auto report = measure(format == ReportFormat::Html, [&](double fraction) {
    bar.show(fraction);
    return interrupted() ? Result<>(fail(ErrorCode::Unavailable, "the report was interrupted"))
                         : Result<>();
  });
  bar.wipe();
  CAMRIG_TRY(report);
  CAMRIG_TRY(output->write(print_report(*report, format, options.take)));
  CAMRIG_TRY(output->commit());
  return check_thresholds(*report, options.thresholds);
}

Result<> run_report(const ReportOptions& options, ReportFormat format) {
  if (options.is_of_log()) {
    const auto plan = load_reshoot(options.take, options.stretch);
    CAMRIG_TRY(plan);
    return write_report(options, format, std::bind_front(report_on_log, std::cref(*plan)));
  }
  const auto job = load_take(options.take);
  CAMRIG_TRY(job);
  const auto plan = plan_take(*job);
  CAMRIG_TRY(plan);
  return write_report(options, format,
                      std::bind_front(measure_take, std::cref(*job), std::cref(*plan)));
}

void check_report_usage(const CLI::App& command, const ReportOptions& options) {
  if (!options.is_of_log()) {
    check_take_usage(options.take, options.out);
    if (!options.stretch.is_whole()) {
      throw CLI::ValidationError("--from and --to are for a log; a table takes --duration");
    }
    return;
  }
  check_take_paths(options.take, options.out, "--out");
  for (const char* name :
       {"--tick-rate", "--inputs", "--events", "--duration", "--columns", "--event-columns",
        "--time-unit", "--rate", "--scale", "--missing", "--forward", "--up"}) {
    if (command.count(name) > 0) {
      throw CLI::ValidationError(
          name,
          "is for track tables; a log's action is as recorded, and --from and --to choose a part");
    }
  }
}

void add_threshold_option(CLI::App& command, const Measure& measure,
                          std::vector<Threshold>& thresholds) {
  const bool is_percent = measure.unit == "%";
  const auto take = [&measure, &thresholds, is_percent](const std::string& text) {
    const double limit = parse_number(text).value_or(-1);
    if (!std::isfinite(limit) || limit < 0 || (is_percent && limit > 100)) {
      throw CLI::ValidationError(std::string(measure.option),
                                 fmt::format("must be a number from 0 {}, not {}",
                                             is_percent ? "to 100" : "up", quote(text)));
    }
    thresholds.push_back({&measure, limit});
  };
  const std::string help = fmt::format(
      "Fail if any camera is {} this: {}{}{}", measure.better == Better::Higher ? "below" : "above",
      measure.label, measure.unit.empty() ? "" : ", in ", measure.unit);
  command.add_option_function<std::string>(std::string(measure.option), take, help)
      ->type_name(is_percent ? "PERCENT" : "N")
      ->group("Thresholds");
}

}  // namespace

void add_report(CLI::App& app, Job& job) {
  CLI::App* command =
      app.add_subcommand("report", "Measure how good the shots are, of a track table or a log");
  const auto options = std::make_shared<ReportOptions>();
  command
      ->add_option("-o,--out", options->out,
                   "A .txt, .json or .html file (default: standard output)")
      ->type_name("FILE");
  command->add_flag("--json", options->json, "Print JSON in place of a table");
  add_take_options(*command, options->take);
  command->get_option("TRACKS")->description(
      "A track table, - for standard input, or a log (.mcap)");
  add_stretch_options(*command, options->stretch);
  for (const Measure& measure : all_measures()) {
    if (!measure.option.empty()) {
      add_threshold_option(*command, measure, options->thresholds);
    }
  }
  command->footer(kReportExamples);

  command->callback([&job, command, options] {
    check_report_usage(*command, *options);
    job = [options, format = choose_report_format(*options)] {
      return run_report(*options, format);
    };
  });
}

}  // namespace camrig
