#include <algorithm>
#include <memory>

#include <CLI/CLI.hpp>

#include "cli/hosting.h"
#include "cli/level_options.h"
#include "cli/subcommand.h"
#include "files/scene.h"

namespace camrig {
namespace {

struct ServeOptions {
  std::vector<std::string> scene_paths;
  LevelChoice level;
  HostOptions host;
};

Result<> serve(const ServeOptions& options) {
  std::vector<Scene> scenes;
  for (const std::string& path : options.scene_paths) {
    Result<Scene> scene = load_scene(path);
    CAMRIG_TRY(scene);
    if (const auto same = std::ranges::find(scenes, scene->room, &Scene::room);
        same != scenes.end()) {
      return invalid("{} and {} both describe room {}; give one a name of its own under [room]",
                     printable(options.scene_paths[same - scenes.begin()]), printable(path),
                     quote(scene->room));
    }
    scenes.push_back(std::move(*scene));
  }
  if (scenes.empty()) {
    scenes.emplace_back();
  }
  CAMRIG_TRY(use_chosen_level(options.level, scenes));
  std::vector<StartingRoom> rooms;
  rooms.reserve(scenes.size());
  for (Scene& scene : scenes) {
    rooms.push_back({scene.room, scene.settings, std::move(scene.actions)});
  }
  return host(options.host, std::move(rooms));
}

}  // namespace

void add_serve(CLI::App& app, Job& job) {
  const auto options = std::make_shared<ServeOptions>();
  CLI::App& command = *app.add_subcommand("serve", "Run the camera server");
  command.add_option("SCENE", options->scene_paths, "TOML files, each setting up one room")
      ->type_name("FILE");
  add_level_options(command, options->level);
  add_host_options(command, options->host);
  command.footer(R"(Examples:
  camrig serve                             an empty room, for clients to fill
  camrig serve match.toml --record logs    a scene's cameras, with a replay log
  camrig serve --level arena.glb           a room with walls
  camrig serve a.toml b.toml --port 7761   two rooms

The viewer is at http://HOST:PORT/. It stops cleanly on SIGINT or SIGTERM.)");
  command.callback([&job, options] { job = [options] { return serve(*options); }; });
}

}  // namespace camrig
