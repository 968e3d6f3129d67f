#include <algorithm>
#include <iterator>
#include <memory>

#include <CLI/CLI.hpp>

#include "cli/filming/level_options.h"
#include "cli/logs/log_input.h"
#include "cli/serving/hosting.h"
#include "cli/subcommand.h"
#include "files/scenes/scene.h"
#include "files/text_file.h"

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
    if (!scene && is_log_file(path)) {
      return invalid("{0} is a replay log, not a scene; serve it with `camrig replay play {0}`",
                     source_name_of(path));
    }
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
  HostOptions hosting = options.host;
  std::vector<StartingRoom> rooms;
  rooms.reserve(scenes.size());
  for (Scene& scene : scenes) {
    rooms.push_back({.name = scene.room,
                     .settings = scene.settings,
                     .actions = std::move(scene.actions),
                     .spectators = scene.spectators});
    std::ranges::move(scene.outputs, std::back_inserter(hosting.outputs));
  }
  return host(hosting, std::move(rooms));
}

}  // namespace

void add_serve(CLI::App& app, Job& job) {
  const auto options = std::make_shared<ServeOptions>();
  CLI::App& command = *app.add_subcommand("serve", "Run the camera server");
  command.add_option("SCENE", options->scene_paths, "TOML files, each setting up one room")
      ->type_name("FILE");
  add_level_options(command, options->level);
  add_host_options(command, options->host);
  add_resume_option(command, options->host.record);
  command.footer(R"(Examples:
  camrig serve                             an empty room, for clients to fill
  camrig serve match.toml --record logs    a scene's cameras, with a replay log
  camrig serve --record logs --resume      the rooms as they were before a restart
  camrig serve --level arena.glb           a room with walls
  camrig serve a.toml b.toml --port 7761   two rooms

The viewer is at http://HOST:PORT/. It stops cleanly on SIGINT or SIGTERM.
A setting that is not given here is read from its [VARIABLE]; commas part the items of a list.)");
  command.callback([&job, options] { job = [options] { return serve(*options); }; });
}

}  // namespace camrig
