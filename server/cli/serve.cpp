#include <algorithm>
#include <memory>

#include <CLI/CLI.hpp>

#include "cli/hosting.h"
#include "cli/subcommand.h"
#include "files/scene.h"

namespace camrig {
namespace {

struct ServeOptions {
  std::vector<std::string> scene_paths;
  HostOptions host;
};

Result<> serve(const ServeOptions& options) {
  std::vector<StartingRoom> rooms;
  for (const std::string& path : options.scene_paths) {
    Result<Scene> scene = load_scene(path);
    CAMRIG_TRY(scene);
    if (const auto same = std::ranges::find(rooms, scene->room, &StartingRoom::name);
        same != rooms.end()) {
      return invalid("{} and {} both describe room {}; give one a name of its own under [room]",
                     printable(options.scene_paths[same - rooms.begin()]), printable(path),
                     quote(scene->room));
    }
    rooms.push_back({scene->room, scene->settings, std::move(scene->actions)});
  }
  return host(options.host, std::move(rooms));
}

}  // namespace

void add_serve(CLI::App& app, Job& job) {
  const auto options = std::make_shared<ServeOptions>();
  CLI::App& command = *app.add_subcommand("serve", "Run the camera server");
  command.add_option("SCENE", options->scene_paths, "TOML files, each setting up one room")
      ->type_name("FILE");
  add_host_options(command, options->host);
  command.footer(R"(Examples:
  camrig serve                             an empty room, for clients to fill
  camrig serve match.toml --record logs    a scene's cameras, with a replay log
  camrig serve a.toml b.toml --port 7761   two rooms

The viewer is at http://HOST:PORT/. It stops cleanly on SIGINT or SIGTERM.)");
  command.callback([&job, options] { job = [options] { return serve(*options); }; });
}

}  // namespace camrig
