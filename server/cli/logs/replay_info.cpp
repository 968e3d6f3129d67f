#include <cstdio>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cli/common_options.h"
#include "cli/logs/log_input.h"
#include "cli/logs/log_options.h"
#include "cli/logs/replay_subcommands.h"
#include "cli/logs/summary_listing.h"
#include "files/text_file.h"

namespace camrig {
namespace {

constexpr auto kInfoExamples = R"(Examples:
  camrig replay info match.mcap
  camrig replay info match.mcap --from 12:03 --to 12:04 --camera tv
  camrig replay info match.mcap --rows 1000 --json
  camrig replay info logs/*.mcap --from 12:03 --to 12:03

It runs the cameras again to find out why they cut and jerked, so a short stretch is quickest.
Of several logs, those that do not cover --from to --to are passed over.
A jerk's size is the change of speed in one tick, in picture heights a second.
A damaged log is described up to the damage, and the exit status is 1.)";

constexpr std::size_t kMostInfoRows = 100'000;

struct InfoOptions {
  std::vector<std::string> paths;
  LogStretch stretch;
  std::vector<std::string> cameras;
  std::size_t rows = SummaryOptions().most_listed;
  bool json = false;
};

Result<Summary> summarize_in_sight(LogPlayer& player, SummaryOptions options,
                                   const std::optional<LogSpan>& whole) {
  LogProgressBar bar(options.stretch ? options.stretch : whole);
  options.reached = [&bar](Tick tick) { bar.show(tick); };
  return summarize_log(player, options);
}

// Of several logs, each is named.
Result<> print_log_info(const std::string& path, LogPlayer& player,
                        const std::optional<LogSpan>& stretch, const InfoOptions& options) {
  const bool is_named = options.paths.size() > 1;
  const std::optional<LogSpan> whole = peek_at_span(path);
  std::string heading = (is_named ? fmt::format("==> {} <==\n", source_name_of(path)) : "") +
                        log_heading(player.origin(), whole);
  // A camera's name may yet be refused, and then nothing is to be printed.
  if (!options.json && options.cameras.empty()) {
    fmt::print("{}", std::exchange(heading, ""));
    static_cast<void>(std::fflush(stdout));  // The rest may take a while.
  }
  const Result<Summary> summary =
      summarize_in_sight(player, {stretch, Selection::of(options.cameras), options.rows}, whole);
  if (!summary) {
    return of_log_input(path, summary.error());
  }
  fmt::print("{}", options.json ? to_json(*summary, is_named ? path : "") + '\n'
                                : heading + to_listing(*summary, whole) + (is_named ? "\n" : ""));
  static_cast<void>(std::fflush(stdout));  // Keeps the two streams in order.
  if (const std::optional<Error>& damage = summary->damage) {
    return fail(damage->code, "{}: {}; `camrig replay recover` saves what is left",
                source_name_of(path), damage->message);
  }
  return {};
}

Result<> print_only_log(const InfoOptions& options) {
  const std::string& path = options.paths.front();
  const auto player = open_input_player(path);
  CAMRIG_TRY(player);
  const auto stretch = ticks_if_asked(options.stretch, **player);
  CAMRIG_TRY(stretch);
  return print_log_info(path, **player, *stretch, options);
}

// If it does not cover the stretch, the reason is added to `passed_over`.
Result<> print_log_if_it_covers(const std::string& path, const InfoOptions& options,
                                std::vector<std::string>& passed_over) {
  const auto player = open_input_player(path);
  CAMRIG_TRY(player);
  if (options.stretch.is_whole()) {
    return print_log_info(path, **player, std::nullopt, options);
  }
  const Result<LogSpan> share = ticks_of(options.stretch, **player, /*may_overhang=*/true);
  if (share) {
    return print_log_info(path, **player, *share, options);
  }
  if (share.error().code != ErrorCode::NotFound) {
    return of_log_input(path, share.error());
  }
  passed_over.push_back(of_log_input(path, share.error()).value().message);
  return {};
}

Result<> print_several_logs(const InfoOptions& options) {
  const std::size_t logs = options.paths.size();
  std::vector<std::string> passed_over;
  std::size_t failures = 0;
  for (const std::string& path : options.paths) {
    if (const Result<> printed = print_log_if_it_covers(path, options, passed_over); !printed) {
      fmt::print(stderr, "camrig: {}\n", printed.error().message);
      ++failures;
    }
  }
  if (passed_over.size() == logs) {
    return invalid("none of the {} logs covers that time\n{}", logs, fmt::join(passed_over, "\n"));
  }
  if (!passed_over.empty()) {
    fmt::print(stderr, "Passed over {} of {} logs, for not covering that time.\n",
               passed_over.size(), logs);
  }
  if (failures > 0) {
    return invalid("{} of {} logs could not be described in full", failures, logs);
  }
  return {};
}

}  // namespace

void add_replay_info(CLI::App& replay, Job& job) {
  CLI::App* info = replay.add_subcommand(
      "info", "List a log's span, cameras, targets and faults, and why cameras cut and jerked");
  const auto options = std::make_shared<InfoOptions>();
  info->add_option("LOG", options->paths,
                   "One or more replay logs (.mcap), or - for standard input")
      ->required();
  add_stretch_options(*info, options->stretch);
  add_names_option(*info, "--camera", options->cameras, "Only this camera; may be repeated");
  info->add_option("--rows", options->rows, "The most rows in a list, or of each kind of fault")
      ->type_name("N")
      ->check(CLI::Range(std::size_t{1}, kMostInfoRows).description(""))
      ->capture_default_str();
  info->add_flag("--json", options->json, "Print a line of JSON for each log");
  info->footer(kInfoExamples);
  info->callback([&job, options] {
    job = [options] {
      return options->paths.size() == 1 ? print_only_log(*options) : print_several_logs(*options);
    };
  });
}

}  // namespace camrig
