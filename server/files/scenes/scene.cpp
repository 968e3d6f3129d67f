#include "files/scenes/scene.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "base/limits.h"
#include "base/text.h"
#include "files/levels/level_file.h"
#include "files/scenes/scene_keys.h"
#include "files/scenes/scene_obstacles.h"
#include "files/scenes/toml_tree.h"
#include "files/text_file.h"
#include "room/checks.h"

namespace camrig {
namespace {

// What [room] says of a level.
struct LevelKeys {
  std::optional<std::string> path;
  LevelOptions options;
  std::size_t line = 0;  // Of the path, or else of another of the keys. 0 if there is none.
};

Result<> set_level_key(LevelKeys& level, const TomlNode& node) {
  level.line = level.path ? level.line : node.line;
  if (node.key == "level_scale") {
    const auto* scale = node.value.as<double>();
    if (scale == nullptr || *scale <= 0 || !std::isfinite(*scale)) {
      return invalid_field(node.key, "must be a number above 0, not {}", to_text(node.value));
    }
    level.options.scale = *scale;
    return {};
  }
  const auto text = text_of(node);
  CAMRIG_TRY(text);
  if (node.key == "level") {
    level.path = *text;
    return {};
  }
  return Frame::named(*text).map([&](Frame frame) { level.options.frame = frame; });
}

Result<> add_level(const LevelKeys& keys, const std::filesystem::path& folder, Scene& scene) {
  if (keys.line == 0) {
    return {};
  }
  if (!keys.path) {
    return invalid_field("level", "is required with level_scale or level_frame");
  }
  const auto level = load_level((folder / *keys.path).string(), keys.options);
  CAMRIG_TRY(level);
  scene.actions.emplace_back(SetLevel{*level});
  return {};
}

Result<> set_spectator_key(SpectatorRules& rules, const TomlNode& node) {
  const auto* number = node.value.as<double>();
  if (number == nullptr) {
    return invalid_field(node.key, "must be a number, not {}", to_text(node.value));
  }
  if (node.key == "spectator_delay") {
    rules.delay = *number;
    return check_spectator_delay(*number);
  }
  return check_spectator_cameras(*number).map(
      [&] { rules.cameras = static_cast<std::uint32_t>(*number); });
}

Result<> set_room_key(Scene& scene, LevelKeys& level, const TomlNode& node) {
  static constexpr std::array<std::string_view, 9> kKeys{
      "name",        "tick_rate",       "history",          "frame", "level", "level_scale",
      "level_frame", "spectator_delay", "spectator_cameras"};
  CAMRIG_TRY(check_key("[room]", node.key, kKeys));
  if (node.key.starts_with("level")) {
    return set_level_key(level, node);
  }
  if (node.key.starts_with("spectator")) {
    return set_spectator_key(scene.spectators, node);
  }
  if (node.key == "tick_rate") {
    const auto* rate = node.value.as<double>();
    if (rate == nullptr || *rate != std::floor(*rate) || *rate < 1 || *rate > limits::kTickRate) {
      return invalid_field(node.key, "must be a whole number from 1 to {}, not {}",
                           limits::kTickRate, to_text(node.value));
    }
    scene.settings.tick_rate = static_cast<std::uint32_t>(*rate);
    return {};
  }
  if (node.key == "history") {
    const auto* history = node.value.as<double>();
    if (history == nullptr) {
      return invalid_field(node.key, "must be a number of seconds, not {}", to_text(node.value));
    }
    scene.settings.history = *history;
    return check_settings(scene.settings);
  }
  const auto text = text_of(node);
  CAMRIG_TRY(text);
  if (node.key == "name") {
    scene.room = *text;
    return check_name(node.key, *text);
  }
  return Frame::named(*text).map([&](Frame frame) { scene.frame = frame; });
}

// Takes "rig" or "mover" out of the parameters.
Result<std::string> take_kind(Params& params, const std::string& key) {
  const auto entry = params.extract(key);
  if (entry.empty()) {
    return invalid_field(key, "is required");
  }
  return text_of({.key = key, .value = entry.mapped()});
}

Result<Action> camera_action(const std::string& name, Params params, Frame frame) {
  const auto rig = take_kind(params, "rig");
  CAMRIG_TRY(rig);
  return SetCamera{.name = name, .rig = *rig, .params = std::move(params), .frame = frame};
}

Result<Action> fixed_target_action(const std::string& name, Params params, Frame frame) {
  static constexpr std::array<std::string_view, 3> kKeys{"mover", "position", "orientation"};
  if (params.contains("interest")) {
    return refuse_fed_interest();
  }
  for (const auto& [key, value] : params) {
    CAMRIG_TRY(check_key("a target without a mover", key, kKeys));
  }
  if (!params.contains("position")) {
    return invalid("a target needs a mover or a position");
  }
  const auto position = numbers_of<3>("position", params["position"]);
  CAMRIG_TRY(position);
  TargetUpdate update{.name = name,
                      .position = frame.point_in({(*position)[0], (*position)[1], (*position)[2]})};
  if (params.contains("orientation")) {
    const auto parts = numbers_of<4>("orientation", params["orientation"]);
    CAMRIG_TRY(parts);
    const auto [x, y, z, w] = *parts;
    const Quat written(w, x, y, z);
    if (!std::isnormal(glm::length(written))) {
      return invalid_field("orientation", "must not be all zero");
    }
    update.orientation = frame.rotation_in(glm::normalize(written));
  }
  return FeedTargets{.updates = {std::move(update)}};
}

Result<Action> target_action(const std::string& name, Params params, Frame frame) {
  if (!params.contains("mover")) {
    return fixed_target_action(name, std::move(params), frame);
  }
  const auto mover = take_kind(params, "mover");
  CAMRIG_TRY(mover);
  return SetTarget{.name = name, .mover = *mover, .params = std::move(params), .frame = frame};
}

Result<Action> member_action(std::string_view section, const std::string& name,
                             const Params& params, Frame frame) {
  if (section == "obstacles") {
    return parse_obstacle(name, params, frame);
  }
  return section == "cameras" ? camera_action(name, params, frame)
                              : target_action(name, params, frame);
}

// Gives `use` the keys of a table such as [cameras.NAME], and puts any error on its key's line.
Result<> read_member(const TomlNode& section, const TomlNode& member, std::string_view source_name,
                     const std::function<Result<>(const Params&)>& use) {
  TomlLeaves leaves;
  gather_leaves(member, "", leaves);
  const auto placed = [&](Error error) {
    const auto at_fault = leaves.find(error.field);
    error.message = fmt::format("{}.{}: {}", section.key, printable(member.key), error.message);
    return at_line(source_name, at_fault == leaves.end() ? member.line : at_fault->second->line,
                   std::move(error));
  };
  if (!member.is_table()) {
    return placed(invalid("must be under a heading such as [{}.NAME]", section.key).value());
  }
  Params params;
  for (const auto& [name, leaf] : leaves) {
    if (!params.emplace(name, leaf->value).second) {
      return placed(invalid_field(printable(name), "is set twice").value());
    }
  }
  const Result<> used = check_name("name", member.key).and_then([&] { return use(params); });
  return used ? used : placed(used.error());
}

// Adds a [cameras.NAME], a [targets.NAME] or an [obstacles.NAME], if the room accepts it.
Result<> add_member(const TomlNode& section, const TomlNode& member, std::string_view source_name,
                    Room& room, Scene& scene) {
  return read_member(section, member, source_name, [&](const Params& params) {
    return member_action(section.key, member.key, params, scene.frame).and_then([&](Action action) {
      return room.apply({scene.actions.emplace_back(std::move(action))});
    });
  });
}

Result<> add_output(const TomlNode& section, const TomlNode& member, std::string_view source_name,
                    Scene& scene) {
  return read_member(section, member, source_name, [&](const Params& params) -> Result<> {
    if (scene.outputs.size() == limits::kOutputsPerScene) {
      return invalid("a scene may have at most {} outputs", limits::kOutputsPerScene);
    }
    Result<StudioOutput> output = parse_output(params, scene.frame, scene.settings.tick_rate);
    CAMRIG_TRY(output);
    output->name = member.key;
    output->room = scene.room;
    output->place = fmt::format("{}:{}: outputs.{}", source_name, member.line, member.key);
    scene.outputs.push_back(std::move(*output));
    return {};
  });
}

Result<> check_section(const TomlNode& section) {
  static constexpr std::array<std::string_view, 5> kSections{"room", "targets", "cameras",
                                                             "obstacles", "outputs"};
  CAMRIG_TRY(check_key("the top level of a scene", section.key, kSections));
  if (!section.is_table()) {
    return invalid_field(section.key, "must be a table, not {}", to_text(section.value));
  }
  return {};
}

const TomlNode& section_of(const TomlNode& root, std::string_view key) {
  static const TomlNode kAbsent;
  const auto section = std::ranges::find(root.children, key, &TomlNode::key);
  return section == root.children.end() ? kAbsent : *section;
}

}  // namespace

Result<Scene> load_scene(const std::string& path) {
  const auto text = read_text(path, limits::kSceneBytes);
  CAMRIG_TRY(text);
  return parse_scene(*text, source_name_of(path), std::filesystem::path(path).parent_path());
}

Result<Scene> parse_scene(std::string_view text, std::string_view source_name,
                          const std::filesystem::path& folder) {
  const auto root = parse_toml(text, source_name);
  CAMRIG_TRY(root);
  for (const TomlNode& section : root->children) {
    if (const Result<> checked = check_section(section); !checked) {
      return at_line(source_name, section.line, checked.error());
    }
  }
  Scene scene;
  LevelKeys level;
  for (const TomlNode& node : section_of(*root, "room").children) {
    if (const Result<> set = set_room_key(scene, level, node); !set) {
      return at_line(source_name, node.line, set.error());
    }
  }
  Room scratch(scene.settings);
  for (const std::string_view key : {"targets", "obstacles", "cameras"}) {
    const TomlNode& section = section_of(*root, key);
    for (const TomlNode& member : section.children) {
      CAMRIG_TRY(add_member(section, member, source_name, scratch, scene));
    }
  }
  const TomlNode& outputs = section_of(*root, "outputs");
  for (const TomlNode& member : outputs.children) {
    CAMRIG_TRY(add_output(outputs, member, source_name, scene));
  }
  // Last, since it is slow: a slip in the rest is reported at once.
  if (const Result<> added = add_level(level, folder, scene); !added) {
    return at_line(source_name, level.line, added.error());
  }
  return scene;
}

}  // namespace camrig
