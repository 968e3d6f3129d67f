#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/subcommand.h"
#include "replay/verify.h"

namespace camrig {
namespace {

constexpr auto kReplayExamples = R"(Examples:
  camrig serve --record logs
  camrig replay verify logs/main-20260314T120300Z.mcap
  camrig replay verify logs/*.mcap

A log that was cut short verifies up to the cut, and the exit status is 0.
If a tick differs or there is damage in any of the logs, it is 1.)";

// What to tell the user of a log that verifies.
Result<std::string> verify_log_file(const std::string& path) {
  if (std::error_code unknown; std::filesystem::is_directory(path, unknown)) {
    return invalid("{} is a folder; name the .mcap files in it", quote(path));
  }
  std::ifstream log(path, std::ios::binary);
  if (!log) {
    const std::string cause = std::generic_category().message(errno);
    return fail(ErrorCode::NotFound, "cannot open {}: {}", quote(path), cause);
  }
  const auto verified = verify_log(log);
  if (!verified) {
    return fail(verified.error().code, "{}: {}", printable(path), verified.error().message);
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
      fmt::print("{}: {}\n", printable(path), *report);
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

void add_replay(CLI::App& app, Job& job) {
  CLI::App* replay = app.add_subcommand("replay", "Work with the logs that serve --record writes");
  replay->require_subcommand(1)->footer(kReplayExamples);

  CLI::App* verify =
      replay->add_subcommand("verify", "Run a log again and name the first tick that differs");
  const auto paths = std::make_shared<std::vector<std::string>>();
  verify->add_option("LOG", *paths, "One or more replay logs (.mcap)")->required();
  verify->footer(kReplayExamples);
  verify->callback([&job, paths] { job = [paths] { return verify_log_files(*paths); }; });
}

}  // namespace camrig
