#pragma once

#include <string>

#include "cli/subcommand.h"
#include "client/connection.h"

// The verbs of `camrig ctl`. `connection` must live as long as `ctl` and `job`.
namespace camrig {

// The options of `ctl` itself may stand after it.
CLI::App* add_ctl_verb(CLI::App& ctl, const std::string& name, const std::string& summary,
                       const std::string& examples);

// `take` and `event`.
void add_ctl_directing(CLI::App& ctl, Job& job, client::Options& connection);
// `level` and `obstacle`.
void add_ctl_scenery(CLI::App& ctl, Job& job, const client::Options& connection);
// `replay` and `timeline`.
void add_ctl_replay(CLI::App& ctl, Job& job, client::Options& connection);
// `playback` and `record`.
void add_ctl_logs(CLI::App& ctl, Job& job, const client::Options& connection);

}  // namespace camrig
