#include "cli/hosting.h"

#include <CLI/CLI.hpp>

#include "replay/recorder.h"

namespace camrig {

void add_host_options(CLI::App& command, HostOptions& options) {
  command.add_option("--host", options.listen.host, "Address to listen on; 0.0.0.0 for all")
      ->type_name("HOST")
      ->capture_default_str();
  command.add_option("--port", options.listen.port, "Port for TCP and UDP; 0 takes any free one")
      ->type_name("PORT")
      ->check(CLI::Range(0, 65535).description(""))
      ->capture_default_str();
  command.add_option("--record", options.record_directory, "Write a replay log of each room here")
      ->type_name("DIR");
}

Result<> host(const HostOptions& options, std::vector<Scene> scenes,
              const std::function<void(const std::string& address)>& on_ready) {
  std::unique_ptr<Recorder> recorder;
  ServiceOptions service;
  if (!options.record_directory.empty()) {
    Result<std::unique_ptr<Recorder>> opened = Recorder::open(options.record_directory);
    CAMRIG_TRY(opened);
    recorder = std::move(*opened);
    service.make_journal = [&](const std::string& room, const RoomSettings& settings) {
      return recorder->journal(room, settings);
    };
  }
  for (Scene& scene : scenes) {
    service.rooms.push_back({std::move(scene.room), scene.settings, std::move(scene.actions)});
  }
  return run_server(options.listen, std::move(service), on_ready);
}

}  // namespace camrig
