#include "bridges/relay/relay.h"

#include <memory>

#include <CLI/CLI.hpp>

#include "cli/serving/hosting.h"
#include "cli/subcommand.h"

namespace camrig {
namespace {

struct RelayOptions {
  NatsChoice nats;
  ListenOptions listen;
  AccessChoice access;
  Limits limits;
  FleetChoice fleet;
};

Result<> relay(const RelayOptions& options) {
  ServiceOptions service{.limits = options.limits};
  ListenOptions listen = options.listen;
  service.access.is_relay = true;
  CAMRIG_TRY(use_chosen_access(options.access, service, listen));
  CAMRIG_TRY(use_chosen_fleet(options.fleet, service, listen));
  Result<std::unique_ptr<Bus>> bus = make_nats_bus(options.nats.connection, "camrig relay");
  CAMRIG_TRY(bus);
  service.bridges.push_back(make_relay(std::move(*bus), Subjects(options.nats.prefix)));
  CAMRIG_TRY(serve_with_viewer(std::move(listen), std::move(service)));
  return leave_chosen_fleet(options.fleet);
}

}  // namespace

void add_relay(CLI::App& app, Job& job) {
  const auto options = std::make_shared<RelayOptions>();
  CLI::App& command =
      *app.add_subcommand("relay", "Serve spectators what other servers publish to NATS");
  add_nats_options(
      command, options->nats, "NATS",
      "The URL that origins publish to, such as nats://HOST:4222; commas part a cluster's")
      ->required();
  add_listen_options(command, options->listen);
  add_access_options(command, options->access);
  add_limit_option(command, options->limits);
  add_agones_option(command, options->fleet);
  command.footer(R"(Examples:
  camrig serve match.toml --publish nats://127.0.0.1:4222   the origin
  camrig relay nats://127.0.0.1:4222 --port 7761            a relay for it

Every client of a relay is a spectator. The viewer is at http://HOST:PORT/.)");
  command.callback([&job, options] { job = [options] { return relay(*options); }; });
}

}  // namespace camrig
