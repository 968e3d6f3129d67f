#include <cerrno>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <system_error>

#include <CLI/CLI.hpp>

#include "base/version.h"
#include "cli/environment.h"
#include "cli/program_log.h"
#include "cli/subcommand.h"
#include "cli/wrong_usage.h"
#include "net/stop_signals.h"

namespace camrig {
namespace {

enum ExitStatus : std::uint8_t { Success, Failed, WrongUsage };

// Results wait in a buffer, so a full disk may show only now.
void flush_results() {
  constexpr const char* kProblem = "cannot write to standard output";
  if (std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), kProblem);
  }
  if (std::ferror(stdout) != 0) {  // An earlier write failed, and its reason is gone.
    throw std::runtime_error(kProblem);
  }
}

int run(int argc, char** argv) {
  CLI::App app("camrig: a camera crew as a network service.", "camrig");
  app.set_version_flag("--version", fmt::format("camrig {}", version()));
  app.require_subcommand(0, 1);
  app.failure_message(explain_wrong_usage);
  app.footer(R"(Examples:
  camrig demo                                   a built-in match, with cameras to watch
  camrig serve scene.toml --record logs         run a scene's cameras, and log them
  camrig feed laps.csv                          play a track table into the server
  camrig watch tv                               print a camera's poses
  camrig bake laps.csv --rig chase --out a.csv  film a track table with no server

Each subcommand has its own --help.)");

  Job job;
  for (const auto add : {add_demo, add_serve, add_relay, add_health, add_token, add_feed, add_watch,
                         add_ctl, add_bake, add_report, add_replay, add_rigs, add_limits}) {
    add(app, job);
  }
  Environment environment(app);  // NOLINT(misc-const-correctness): parsing fills it.
  open_program_log();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Success : WrongUsage;
  }
  if (!job) {
    fmt::print(stderr, "{}", app.help());
    return WrongUsage;
  }

  if (environment.is_for_server()) {
    watch_stop_signals();
    environment.announce();
  }
  if (const Result<> done = job(); !done) {
    report_failure(environment.explain(done.error().message));
    return Failed;
  }
  return Success;
}

}  // namespace
}  // namespace camrig

int main(int argc, char** argv) {
  try {
    const int status = camrig::run(argc, argv);
    if (status == camrig::Success) {
      camrig::flush_results();
    }
    return status;
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "camrig: %s\n", error.what()));
    return camrig::Failed;
  }
}
