#pragma once

#include "cli/subcommand.h"
#include "client/connection.h"

namespace camrig {

// The verbs `take` and `event`. `connection` must live as long as `ctl` and `job`.
void add_ctl_directing(CLI::App& ctl, Job& job, client::Options& connection);

}  // namespace camrig
