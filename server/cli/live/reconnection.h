#pragma once

#include "base/result.h"
#include "client/connection.h"

namespace CLI {
class App;
}

// Lets a subcommand that runs for long outlast its server's restart.
namespace camrig {

inline constexpr client::Duration kDefaultReconnectTime{60};

// --reconnect. Parsing fills `patience`, which must live as long as `command`.
void add_reconnect_option(CLI::App& command, client::Duration& patience);

// If `failure` is the loss of `connection`, replaces that with a new one, trying as the client
// library does for up to `patience`. It says what happens on standard error. Any other failure is
// returned as it is. False if it was interrupted first.
Result<bool> reconnect(client::Connection& connection, const Error& failure,
                       const client::Options& options, client::Duration patience);

}  // namespace camrig
