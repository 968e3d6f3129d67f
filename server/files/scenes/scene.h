#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "files/scenes/scene_outputs.h"
#include "math/frame.h"
#include "params/value.h"
#include "room/command.h"
#include "room/room.h"
#include "room/spectator_rules.h"

namespace camrig {

// A room as a TOML file describes it (docs/scenes.md).
struct Scene {
  std::string room{kMainRoom};
  RoomSettings settings;
  SpectatorRules spectators;
  Frame frame;
  // A new room is known to accept them all, in this order.
  std::vector<Action> actions;
  std::vector<StudioOutput> outputs;  // Only a server sends them.
};

// Reads a file, or standard input if `path` is "-". An error reads "file:line: cause".
Result<Scene> load_scene(const std::string& path);
// The path of a level is taken from `folder`.
Result<Scene> parse_scene(std::string_view text, std::string_view source_name,
                          const std::filesystem::path& folder = {});

// The `SetObstacle` that the keys of an [obstacles.NAME] describe. The room checks its values.
Result<Action> parse_obstacle(const std::string& name, const Params& params, Frame frame);

// Reads KEY=VALUE words from a command line. A value is TOML, a bare word is a string, and `null`
// or nothing restores the default. Of two values for one key, the later wins.
Result<Params> parse_assignments(std::span<const std::string> assignments);

}  // namespace camrig
