#pragma once

#include <string>

#include "client/connection.h"

namespace CLI {
class App;
}

// The flags of the subcommands that connect to a server. Parsing fills `options`, which must live
// as long as `command`.
namespace camrig {

// --server and --room.
void add_server_options(CLI::App& command, client::Options& options);

// --frame, for the connection.
void add_connection_frame(CLI::App& command, client::Options& options);

// A CLI11 check of a room, camera, target or clock name: what is wrong with it, or nothing.
std::string name_problem(const std::string& name);

}  // namespace camrig
