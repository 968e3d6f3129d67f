#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "files/scenes/scene_outputs.h"
#include "math/frame.h"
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

}  // namespace camrig
