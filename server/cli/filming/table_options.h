#pragma once

#include "files/tables/table_options.h"

namespace CLI {
class App;
}

namespace camrig {

// Adds --columns, --event-columns, --time-unit, --rate, --frame, --scale, --missing, --forward and
// --up to a subcommand. Parsing fills `options`, which must live as long as `command`.
void add_table_options(CLI::App& command, TableOptions& options);

}  // namespace camrig
