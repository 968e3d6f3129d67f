#pragma once

#include <string>

#include "client/connection.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

// The flags of the subcommands that connect to a server. Parsing fills `options`, which must live
// as long as `command`.
namespace camrig {

// --server, --tls-ca, --room and --token.
void add_connection_options(CLI::App& command, client::Options& options);

// --frame, for what is printed or sent.
void add_connection_frame(CLI::App& command, client::Options& options);

// --clock.
CLI::Option* add_clock_option(CLI::App& command, client::Options& options, const std::string& help);

}  // namespace camrig
