#pragma once

#include <functional>

#include "base/result.h"

namespace CLI {
class App;
}

namespace camrig {

// The work of the subcommand that was chosen. An error is printed, and the exit status is 1.
using Job = std::function<Result<>()>;

// Each adds its subcommand to `app`, and sets `job` if the command line chooses it. Wrong usage is
// thrown as a CLI11 error while parsing, and the exit status is 2.
void add_demo(CLI::App& app, Job& job);
void add_serve(CLI::App& app, Job& job);
void add_relay(CLI::App& app, Job& job);
void add_health(CLI::App& app, Job& job);
void add_token(CLI::App& app, Job& job);
void add_feed(CLI::App& app, Job& job);
void add_watch(CLI::App& app, Job& job);
void add_ctl(CLI::App& app, Job& job);
void add_bake(CLI::App& app, Job& job);
void add_report(CLI::App& app, Job& job);
void add_replay(CLI::App& app, Job& job);
void add_rigs(CLI::App& app, Job& job);
void add_limits(CLI::App& app, Job& job);

}  // namespace camrig
