#pragma once

#include <string_view>

namespace CLI {
class App;
}

// The lines that the program writes to standard error. Replay logs are another matter.
namespace camrig {

// Call it before the command line is parsed.
void open_program_log();
void add_program_log_options(CLI::App& command);

// Says why the program ends, in the format that was chosen.
void report_failure(std::string_view message);

}  // namespace camrig
