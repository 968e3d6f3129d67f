#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/serving/access_options.h"
#include "cli/serving/fleet_options.h"
#include "cli/serving/limit_options.h"
#include "cli/serving/nats_options.h"
#include "cli/serving/record_options.h"
#include "cli/serving/spectator_options.h"
#include "files/scenes/scene_outputs.h"
#include "net/server.h"

namespace CLI {
class App;
}

// What `serve`, `demo`, `relay` and `replay play` share.
namespace camrig {

struct HostOptions {
  ListenOptions listen;
  AccessChoice access;
  SpectatorChoice spectators;
  Limits limits;
  std::size_t threads = 1;
  RecordChoice record;
  NatsChoice publish;
  FleetChoice fleet;
  std::vector<StudioOutput> outputs;  // Those of the scenes.
  std::optional<Seconds> history;     // Of every room, whatever its scene says.
};

void add_listen_options(CLI::App& command, ListenOptions& listen);
// Those, and the options for history and recording.
void add_host_options(CLI::App& command, HostOptions& options);

void add_publish_options(CLI::App& command, NatsChoice& choice);

// `run_server`, with the program's own viewer unless another was chosen.
Result<> serve_with_viewer(ListenOptions listen, ServiceOptions service,
                           const std::function<void(const std::string& address)>& on_ready = {});

// Runs the rooms until SIGINT or SIGTERM.
Result<> host(const HostOptions& options, std::vector<StartingRoom> rooms,
              const std::function<void(const std::string& address)>& on_ready = {});

}  // namespace camrig
