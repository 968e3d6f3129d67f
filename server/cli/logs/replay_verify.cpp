#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/logs/log_input.h"
#include "cli/logs/replay_subcommands.h"
#include "files/text_file.h"
#include "replay/verify.h"

namespace camrig {
namespace {

constexpr auto kVerifyExamples = R"(Examples:
  camrig replay verify logs/main-20260314T120300Z.mcap
  camrig replay verify logs/*.mcap

A log that was cut short verifies up to the cut, and the exit status is 0.
If a tick differs or there is damage in any of the logs, it is 1.)";

// What to tell the user of a log that verifies.
Result<std::string> verify_log_file(const std::string& path) {
  auto log = open_log_input(path);
  CAMRIG_TRY(log);
  LogProgressBar bar(peek_at_span(path));
  const auto verified = verify_log(std::move(*log), [&bar](Tick tick) { bar.show(tick); });
  if (!verified) {
    return of_log_input(path, verified.error());
  }
  return to_report(*verified);
}

Result<> verify_log_files(const std::vector<std::string>& paths) {
  if (paths.size() == 1) {
    return verify_log_file(paths.front()).map([](const std::string& report) {
      fmt::print("{}\n", report);
    });
  }
  std::size_t failures = 0;
  for (const std::string& path : paths) {
    if (const auto report = verify_log_file(path)) {
      fmt::print("{}: {}\n", source_name_of(path), *report);
      static_cast<void>(std::fflush(stdout));  // Keeps the two streams in order.
    } else {
      fmt::print(stderr, "camrig: {}\n", report.error().message);
      ++failures;
    }
  }
  if (failures > 0) {
    return invalid("{} of {} logs did not verify", failures, paths.size());
  }
  return {};
}

}  // namespace

void add_replay_verify(CLI::App& replay, Job& job) {
  CLI::App* verify =
      replay.add_subcommand("verify", "Run a log again and name the first tick that differs");
  const auto paths = std::make_shared<std::vector<std::string>>();
  verify->add_option("LOG", *paths, "One or more replay logs (.mcap), or - for standard input")
      ->required();
  verify->footer(kVerifyExamples);
  verify->callback([&job, paths] { job = [paths] { return verify_log_files(*paths); }; });
}

}  // namespace camrig
