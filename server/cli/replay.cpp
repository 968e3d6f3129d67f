#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <system_error>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/subcommand.h"
#include "replay/verify.h"

namespace camrig {
namespace {

constexpr auto kReplayExamples = R"(Examples:
  camrig serve --record logs
  camrig replay verify logs/main-20260314T120300Z.mcap

A log that was cut short verifies up to the cut, and the exit status is 0.
If a tick differs or the log is damaged, it is 1.)";

Result<> verify_log_file(const std::string& path) {
  if (std::error_code unknown; std::filesystem::is_directory(path, unknown)) {
    return invalid("{} is a folder; name one of the .mcap files in it", quote(path));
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
  fmt::print("{}\n", to_report(*verified));
  return {};
}

}  // namespace

void add_replay(CLI::App& app, Job& job) {
  CLI::App* replay = app.add_subcommand("replay", "Work with the logs that serve --record writes");
  replay->require_subcommand(1)->footer(kReplayExamples);

  CLI::App* verify =
      replay->add_subcommand("verify", "Run a log again and name the first tick that differs");
  const auto path = std::make_shared<std::string>();
  verify->add_option("LOG", *path, "A replay log (.mcap)")->required();
  verify->footer(kReplayExamples);
  verify->callback([&job, path] { job = [path] { return verify_log_file(*path); }; });
}

}  // namespace camrig
