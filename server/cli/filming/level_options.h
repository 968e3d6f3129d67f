#pragma once

#include <optional>
#include <span>
#include <string>

#include "files/levels/level_file.h"
#include "files/scenes/scene.h"
#include "files/tables/track_table.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

// The flags that name a level's file. Parsing fills what they are given, which must live as long as
// `command`.
namespace camrig {

struct LevelChoice {
  std::optional<std::string> path;
  LevelOptions options;
};

// --level, --level-scale and --level-frame.
void add_level_options(CLI::App& command, LevelChoice& choice);

// Only the last two, for the file that the option `file` names.
void add_level_units(CLI::App& command, CLI::Option* file, LevelOptions& options);

// If a level was chosen, reads it and puts it in place of each scene's own. Prints a summary of
// each level that will be used to standard error.
Result<> use_chosen_level(const LevelChoice& choice, std::span<Scene> scenes);

// Warns on standard error if the tracks lie mostly outside the scene's level.
void warn_of_level_misfit(const Scene& scene, const TrackTable& tracks);

}  // namespace camrig
