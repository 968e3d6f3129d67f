#pragma once

#include "base/server_limits.h"

namespace CLI {
class App;
}

namespace camrig {

// `--limit NAME=VALUE`, as often as needed.
void add_limit_option(CLI::App& command, Limits& limits);

}  // namespace camrig
