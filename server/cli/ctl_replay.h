#pragma once

#include "cli/subcommand.h"
#include "client/connection.h"

namespace camrig {

// The verbs `replay` and `timeline`. `connection` must live as long as `ctl` and `job`.
void add_ctl_replay(CLI::App& ctl, Job& job, client::Options& connection);

}  // namespace camrig
