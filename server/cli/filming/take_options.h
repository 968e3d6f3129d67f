#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/filming/level_options.h"
#include "files/bake_plan.h"

namespace CLI {
class App;
}

namespace camrig {

// What to film with no server, as `bake` and `report` are told it.
struct TakeOptions {
  std::optional<std::string> tracks;
  std::optional<std::string> scene;
  std::optional<std::string> inputs;
  std::optional<std::string> events;
  std::optional<std::string> rig;
  std::vector<std::string> assignments;
  std::vector<std::string> cameras;
  std::optional<std::uint32_t> tick_rate;
  std::optional<Seconds> duration;
  LevelChoice level;
  TableOptions table;
};

// Parsing fills `options`, which must live as long as `command`.
void add_take_options(CLI::App& command, TakeOptions& options);

// Only --rig, --set, --scene and --camera.
void add_camera_options(CLI::App& command, TakeOptions& options);

// Throws a CLI11 error if writing to `out`, which `option` gave, would replace an input.
void check_take_paths(const TakeOptions& options, const std::string& out,
                      const std::string& option);
// The same for --out, and also if something is missing.
void check_take_usage(const TakeOptions& options, const std::string& out);

// As `load_scene`, and says on standard error if it has outputs, which no take sends.
Result<Scene> load_take_scene(const std::string& path);

// Reads the files, and prints the tracks' summary to standard error.
Result<BakeJob> load_take(const TakeOptions& options);

// As `plan_bake`, and prints the events' summary to standard error.
Result<BakePlan> plan_take(const BakeJob& job);

}  // namespace camrig
