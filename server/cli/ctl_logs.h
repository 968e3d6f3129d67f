#pragma once

#include "cli/subcommand.h"
#include "client/connection.h"

namespace camrig {

// The verbs `playback` and `record`. `connection` must live as long as `ctl` and `job`.
void add_ctl_logs(CLI::App& ctl, Job& job, const client::Options& connection);

}  // namespace camrig
