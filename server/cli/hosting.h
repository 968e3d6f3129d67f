#pragma once

#include <functional>
#include <string>
#include <vector>

#include "net/server.h"

namespace CLI {
class App;
}

// What `serve` and `demo` share.
namespace camrig {

struct HostOptions {
  ListenOptions listen;
  std::string record_directory;  // Empty to record nothing.
};

void add_host_options(CLI::App& command, HostOptions& options);

// Runs the rooms until SIGINT or SIGTERM.
Result<> host(const HostOptions& options, std::vector<StartingRoom> rooms,
              const std::function<void(const std::string& address)>& on_ready = {});

}  // namespace camrig
