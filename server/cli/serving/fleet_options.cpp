#include "cli/serving/fleet_options.h"

#include <charconv>
#include <cstdlib>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "bridges/agones/agones.h"
#include "bridges/agones/idle_watch.h"
#include "cli/common_options.h"

namespace camrig {
namespace {

Result<std::uint16_t> agones_sidecar_port() {
  const char* const variable = std::getenv("AGONES_SDK_HTTP_PORT");
  if (variable == nullptr) {
    return invalid("--agones needs AGONES_SDK_HTTP_PORT, which Agones sets in a GameServer's pod");
  }
  const std::string_view text = variable;
  const char* const end = text.data() + text.size();
  std::uint16_t port = 0;
  if (std::from_chars(variable, end, port).ptr != end || port == 0) {
    return invalid("AGONES_SDK_HTTP_PORT must be from 1 to 65535, not {}", quote(text));
  }
  return port;
}

}  // namespace

void add_agones_option(CLI::App& command, FleetChoice& choice) {
  command.add_flag("--agones", choice.agones, "Report ready, health and shutdown to Agones")
      ->group("Fleets");
}

void add_fleet_options(CLI::App& command, FleetChoice& choice) {
  add_agones_option(command, choice);
  // Elsewhere 0 often means never, and here it would end a match at the first reconnection.
  add_seconds_option(command, "--stop-when-idle", choice.stop_when_idle,
                     "Stop once feeders and operators have been gone this long (default: never)")
      ->check(seconds_above_zero())
      ->group("Fleets");
}

Result<> use_chosen_fleet(const FleetChoice& choice, ServiceOptions& service,
                          ListenOptions& listen) {
  std::function<bool()> is_allocated;
  if (choice.agones) {
    const Result<std::uint16_t> port = agones_sidecar_port();
    CAMRIG_TRY(port);
    std::unique_ptr<AgonesBridge> agones = make_agones_bridge(*port);
    is_allocated = std::bind_front(&AgonesBridge::is_allocated, agones.get());
    service.bridges.push_back(std::move(agones));
  }
  if (choice.stop_when_idle) {
    auto watch = std::make_unique<IdleWatch>(*choice.stop_when_idle, std::move(is_allocated));
    listen.should_stop = std::bind_front(&IdleWatch::is_over, watch.get());
    service.bridges.push_back(std::move(watch));
  }
  return {};
}

Result<> leave_chosen_fleet(const FleetChoice& choice) {
  return choice.agones ? agones_sidecar_port().map(say_shutdown_to_agones) : Result<>();
}

}  // namespace camrig
