#pragma once

#include <functional>
#include <optional>
#include <string>

#include "client/connection.h"
#include "math/frame.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

// The flags of the subcommands that connect to a server. Parsing fills `options`, which must live
// as long as `command`.
namespace camrig {

// --server, --tls-ca, --room and --token.
void add_server_options(CLI::App& command, client::Options& options);

// --frame, for what is printed or sent.
void add_frame_option(CLI::App& command, const std::function<void(Frame)>& set);
// The same, for the connection.
void add_connection_frame(CLI::App& command, client::Options& options);

// An option whose value is seconds, as 5, 1.5s or 2m30s.
CLI::Option* add_seconds_option(CLI::App& command, const std::string& name,
                                std::optional<double>& seconds, const std::string& help);

// A CLI11 check of a room, camera, target or clock name: what is wrong with it, or nothing.
std::string name_problem(const std::string& name);

// A CLI11 check of a path whose absence would mean less safety, as from an unset shell variable.
std::string empty_path_problem(const std::string& path);

}  // namespace camrig
