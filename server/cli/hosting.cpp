#include "cli/hosting.h"

#include <CLI/CLI.hpp>

#include "replay/recorder.h"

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

}  // namespace

void add_host_options(CLI::App& command, HostOptions& options) {
  command.add_option("--host", options.listen.host, "Address to listen on; 0.0.0.0 for all")
      ->type_name("HOST")
      ->capture_default_str();
  command
      .add_option("--port", options.listen.port, "Port for every transport; 0 takes any free one")
      ->type_name("PORT")
      ->check(CLI::Range(0, 65535).description(""))
      ->capture_default_str();
  command.add_option("--record", options.record_directory, "Write a replay log of each room here")
      ->type_name("DIR");
  SiteOptions& site = options.listen.site;
  command.add_option("--web", site.folder, "Serve this folder in place of the built viewer")
      ->type_name("DIR");
  command
      .add_option("--allow-host", site.allowed_hosts,
                  "A DNS name that browsers may reach the server by; * for any")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command
      .add_option("--allow-origin", site.allowed_origins,
                  "A site whose pages may connect, such as http://localhost:5173; * for any")
      ->type_name("ORIGIN")
      ->allow_extra_args(false);
}

Result<> host(const HostOptions& options, std::vector<StartingRoom> rooms,
              const std::function<void(const std::string& address)>& on_ready) {
  std::unique_ptr<Recorder> recorder;
  ServiceOptions service{.rooms = std::move(rooms)};
  if (!options.record_directory.empty()) {
    Result<std::unique_ptr<Recorder>> opened = Recorder::open(options.record_directory);
    CAMRIG_TRY(opened);
    recorder = std::move(*opened);
    service.make_journal = [&](const std::string& room, const RoomSettings& settings) {
      return recorder->journal(room, settings);
    };
  }
  ListenOptions listen = options.listen;
  if (listen.site.folder.empty()) {
    listen.site.folder = own_viewer();
  }
  return run_server(listen, std::move(service), on_ready);
}

}  // namespace camrig
