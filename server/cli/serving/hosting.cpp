#include "cli/serving/hosting.h"

#include <algorithm>

#include <CLI/CLI.hpp>

#include "base/limits.h"
#include "bridges/relay/publisher.h"
#include "bridges/studio/studio.h"
#include "cli/common_options.h"
#include "cli/program_log.h"
#include "playback/resumed_rooms.h"

namespace camrig {
namespace {

// Beside the program in a build, or in its installation. Empty if there is none.
std::filesystem::path own_viewer() {
  std::error_code error;
  const auto home = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
  for (const char* place : {"web", "../share/camrig/web"}) {
    if (!home.empty() && std::filesystem::exists(home / place / "index.html", error)) {
      return home / place;
    }
  }
  return {};
}

void add_tls_options(CLI::App& command, TlsOptions& tls) {
  CLI::Option* certificate =
      command
          .add_option("--tls-cert", tls.certificate, "Serve TLS with this PEM certificate chain")
          ->type_name("FILE")
          ->check(empty_path_problem);
  CLI::Option* key =
      command.add_option("--tls-key", tls.key, "Its private key; SIGHUP reloads both")
          ->type_name("FILE")
          ->needs(certificate);
  certificate->needs(key);
  command.add_flag("--allow-plain", tls.allow_plain, "Let other machines connect without TLS too")
      ->needs(certificate);
}

}  // namespace

void add_listen_options(CLI::App& command, ListenOptions& listen) {
  command
      .add_option("--host", listen.host,
                  "Address to listen on; 0.0.0.0 for all of IPv4, and :: for IPv6 too")
      ->type_name("HOST")
      ->capture_default_str();
  command.add_option("--port", listen.port, "Port for every transport; 0 takes any free one")
      ->type_name("PORT")
      ->check(CLI::Range(0, 65535).description(""))
      ->capture_default_str();
  add_tls_options(command, listen.tls);
  add_seconds_option(command, "--drain", listen.drain,
                     "After SIGTERM, go on serving for this long while /readyz fails (default: 0)")
      ->check(seconds_up_to(kLongestDrain));
  SiteOptions& site = listen.site;
  command.add_option("--web", site.folder, "Serve this folder in place of the built viewer")
      ->type_name("DIR");
  add_names_option(command, "--allow-host", site.allowed_hosts,
                   "A DNS name that browsers may reach the server by; * for any");
  command
      .add_option("--allow-origin", site.allowed_origins,
                  "A site whose pages may connect, such as http://localhost:5173; * for any")
      ->type_name("ORIGIN")
      ->allow_extra_args(false);
  command.add_flag("--open-metrics", site.open_metrics, "Let anyone read /metrics, with no token")
      ->group("Monitoring");
  add_program_log_options(command);
}

void add_host_options(CLI::App& command, HostOptions& options) {
  add_listen_options(command, options.listen);
  add_access_options(command, options.access);
  add_limit_option(command, options.limits);
  command.add_option("--threads", options.threads, "Spread the rooms over this many threads")
      ->type_name("N")
      ->check(CLI::Range(1, static_cast<int>(limits::kThreads)).description(""))
      ->capture_default_str();
  add_seconds_option(command, "--history", options.history,
                     "How far back an instant replay can go, in every room (default: 60)")
      ->check(seconds_up_to(limits::kHistorySeconds));
  add_spectator_delay_option(command, options.spectators);
  add_spectator_cameras_option(command, options.spectators);
  add_record_options(command, options.record);
  add_publish_options(command, options.publish);
  add_fleet_options(command, options.fleet);
}

void add_publish_options(CLI::App& command, NatsChoice& choice) {
  add_nats_options(command, choice, "--publish",
                   "Publish what spectators may see to NATS, for `camrig relay`");
}

Result<> serve_with_viewer(ListenOptions listen, ServiceOptions service,
                           const std::function<void(const std::string& address)>& on_ready) {
  if (listen.site.folder.empty()) {
    listen.site.folder = own_viewer();
  }
  return run_server(listen, std::move(service), on_ready);
}

Result<> host(const HostOptions& options, std::vector<StartingRoom> rooms,
              const std::function<void(const std::string& address)>& on_ready) {
  std::unique_ptr<Recorder> recorder;
  ServiceOptions service{
      .rooms = std::move(rooms), .limits = options.limits, .threads = options.threads};
  ListenOptions listen = options.listen;
  CAMRIG_TRY(use_chosen_access(options.access, service, listen));
  CAMRIG_TRY(use_chosen_fleet(options.fleet, service, listen));
  // Resumed rooms take this too, and must not come back over the limit.
  service.usual.history =
      std::min(options.history.value_or(service.usual.history), options.limits.history);
  if (const NatsChoice& nats = options.publish; !nats.connection.urls.empty()) {
    service.make_thread_bridge = [&nats] {
      return make_nats_bus(nats.connection, "camrig origin").map([&](std::unique_ptr<Bus> bus) {
        return make_publisher(std::move(bus), Subjects(nats.prefix));
      });
    };
  }
  auto studio = open_studio(options.outputs);
  CAMRIG_TRY(studio);
  service.room_bridges = std::move(*studio);
  if (options.history) {
    for (StartingRoom& room : service.rooms) {
      room.settings.history = *options.history;
    }
  }
  if (!options.record.folder.empty()) {
    Result<std::unique_ptr<Recorder>> opened =
        Recorder::open(options.record.folder, options.record.options);
    CAMRIG_TRY(opened);
    recorder = std::move(*opened);
    service.make_journal = [&](const std::string& room, const RoomSettings& settings) {
      return recorder->journal(room, settings);
    };
    service.log_health = [&] { return LogHealth{recorder->backlog_bytes(), recorder->faults()}; };
  }
  if (options.record.resume) {
    CAMRIG_TRY(check_nobody_records_to(options.record.folder));
    service.rooms = resume_rooms(logs_in(options.record.folder), system_wall_clock(),
                                 std::move(service.rooms), service.usual);
  }
  use_chosen_spectator_rules(options.spectators, service);
  CAMRIG_TRY(serve_with_viewer(std::move(listen), std::move(service), on_ready));
  recorder.reset();
  return leave_chosen_fleet(options.fleet);
}

}  // namespace camrig
