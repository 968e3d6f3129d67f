#include "cli/filming/level_options.h"

#include <CLI/CLI.hpp>

#include "base/limits.h"
#include "base/text.h"
#include "cli/common_options.h"
#include "files/levels/level_summary.h"
#include "files/text_file.h"

namespace camrig {
namespace {

// Null if it has none.
const Level* level_of_scene(const Scene& scene) {
  for (const Action& action : scene.actions) {
    if (const auto* set = std::get_if<SetLevel>(&action)) {
      return set->level.get();
    }
  }
  return nullptr;
}

}  // namespace

void add_level_options(CLI::App& command, LevelChoice& choice) {
  CLI::Option* file =
      command.add_option("--level", choice.path, "Walls and floors: an .obj, .gltf or .glb file")
          ->type_name("FILE");
  add_level_units(command, file, choice.options);
}

void add_level_units(CLI::App& command, CLI::Option* file, LevelOptions& options) {
  command.add_option("--level-scale", options.scale, "Multiply the level's numbers by this")
      ->type_name("S")
      ->check(above_zero_up_to(limits::kCoordinateMetres))
      ->needs(file);
  add_frame_option(
      command, "--level-frame", [&options](Frame frame) { options.frame = frame; },
      "The level's own axes and units")
      ->needs(file);
}

Result<> use_chosen_level(const LevelChoice& choice, std::span<Scene> scenes) {
  if (!choice.path) {
    for (const Scene& scene : scenes) {
      if (const Level* level = level_of_scene(scene)) {
        fmt::print(stderr, "the level of room {}: {}\n", quote(scene.room),
                   level_summary(level->mesh()));
      }
    }
    return {};
  }
  const auto level = load_level(*choice.path, choice.options);
  CAMRIG_TRY(level);
  fmt::print(stderr, "{}: {}\n", source_name_of(*choice.path), level_summary((*level)->mesh()));
  for (Scene& scene : scenes) {
    std::erase_if(scene.actions,
                  [](const Action& action) { return std::holds_alternative<SetLevel>(action); });
    scene.actions.emplace_back(SetLevel{*level});
  }
  return {};
}

void warn_of_level_misfit(const Scene& scene, const TrackTable& tracks) {
  if (const Level* level = level_of_scene(scene)) {
    if (const auto warning = level_misfit(level->mesh(), tracks)) {
      fmt::print(stderr, "{}\n", *warning);
    }
  }
}

}  // namespace camrig
