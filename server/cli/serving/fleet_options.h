#pragma once

#include <optional>

#include "net/server.h"

namespace CLI {
class App;
}

// The flags of a server that is started for one match.
namespace camrig {

struct FleetChoice {
  bool agones = false;
  std::optional<Seconds> stop_when_idle;
};

void add_agones_option(CLI::App& command, FleetChoice& choice);
// That, and --stop-when-idle.
void add_fleet_options(CLI::App& command, FleetChoice& choice);

Result<> use_chosen_fleet(const FleetChoice& choice, ServiceOptions& service,
                          ListenOptions& listen);
// After the server has stopped and its logs are closed.
Result<> leave_chosen_fleet(const FleetChoice& choice);

}  // namespace camrig
