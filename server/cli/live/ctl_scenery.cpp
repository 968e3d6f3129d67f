#include <memory>

#include <CLI/CLI.hpp>

#include "camrig/v1/camrig.pb.h"
#include "cli/common_options.h"
#include "cli/filming/level_options.h"
#include "cli/live/ctl_verbs.h"
#include "files/levels/level_summary.h"
#include "files/scenes/assignments.h"
#include "files/scenes/scene_obstacles.h"
#include "files/text_file.h"
#include "wire/commands.h"
#include "wire/scenery.h"

namespace camrig {
namespace {

constexpr auto kCtlLevelExamples = R"(Examples:
  camrig ctl level arena.glb
  camrig ctl level map.obj --level-frame z_up --level-scale 0.01
  camrig ctl level --remove

The file is read here, and its triangles are sent. If that fails, the room keeps its level.)";

constexpr auto kCtlObstacleExamples = R"(Examples:
  camrig ctl obstacle crate shape=box 'size=[2,1,2]' 'position=[4,0.5,0]'
  camrig ctl obstacle body shape=capsule radius=0.3 height=1.8 'position=[0,0.9,0]' target=hero
  camrig ctl obstacle crate --remove

The keys are shape, position, orientation, size, radius, height and target. They replace all that
the obstacle was.)";

// The last part is answered once the level is indexed, perhaps after those of other clients.
constexpr std::chrono::minutes kIndexingPatience{2};

Result<> send_level(const LevelChoice& level, client::Options options) {
  const Result<Mesh> mesh = level.path ? load_mesh(*level.path, level.options) : Mesh();
  CAMRIG_TRY(mesh);
  options.frame.clear();  // The mesh is by now in the program's own.
  options.timeout = kIndexingPatience;
  auto connection = client::Connection::open(options);
  CAMRIG_TRY(connection);
  const std::uint32_t parts = std::max(part_count(*mesh), 1U);
  for (std::uint32_t part = 0; part < parts; ++part) {
    v1::ClientMessage message;
    message.mutable_set_level()->set_more(part + 1 < parts);
    write_mesh_part(*mesh, part, Frame(), *message.mutable_set_level()->mutable_mesh());
    CAMRIG_TRY(connection->request(std::move(message)));
  }
  if (level.path) {
    fmt::print(stderr, "{}: {}\n", source_name_of(*level.path), level_summary(*mesh));
  }
  return {};
}

void add_ctl_level(CLI::App& ctl, Job& job, const client::Options& connection) {
  CLI::App& verb =
      *add_ctl_verb(ctl, "level", "Replace or remove the room's level", kCtlLevelExamples);
  const auto level = std::make_shared<LevelChoice>();
  CLI::Option* file = verb.add_option("FILE", level->path, "An .obj, .gltf or .glb file");
  const CLI::Option* remove =
      verb.add_flag("--remove")->description("Leave the room with no level")->excludes(file);
  add_level_units(verb, file, level->options);
  verb.callback([&job, &connection, level, remove] {
    if (!level->path && remove->count() == 0) {
      throw CLI::ValidationError("give a FILE, or --remove");
    }
    job = [&connection, level] { return send_level(*level, connection); };
  });
}

struct ObstacleWords {
  std::string name;
  std::vector<std::string> assignments;
  bool remove = false;
};

// The numbers go as they were typed, and the server reads them in the connection's frame.
Result<Action> obstacle_action_of(const ObstacleWords& words) {
  if (words.remove) {
    return RemoveObstacle{words.name};
  }
  const auto keys = parse_assignments(words.assignments);
  CAMRIG_TRY(keys);
  return parse_obstacle(words.name, *keys, Frame());
}

void add_ctl_obstacle(CLI::App& ctl, Job& job, const client::Options& connection) {
  CLI::App& verb = *add_ctl_verb(ctl, "obstacle", "Set or remove a box, sphere or capsule",
                                 kCtlObstacleExamples);
  const auto words = std::make_shared<ObstacleWords>();
  verb.add_option("NAME", words->name, "The obstacle")->required()->check(name_problem);
  CLI::Option* keys =
      verb.add_option("KEY", words->assignments, "As in a scene")->type_name("KEY=VALUE");
  verb.add_flag("--remove", words->remove, "Remove it")->excludes(keys);
  verb.callback([&job, &connection, words] {
    const Result<Action> action = obstacle_action_of(*words);
    if (!action) {
      throw CLI::ValidationError(action.error().message);
    }
    job = [&connection, message = to_message(*action)]() -> Result<> {
      auto opened = client::Connection::open(connection);
      CAMRIG_TRY(opened);
      CAMRIG_TRY(opened->request(message));
      return {};
    };
  });
}

}  // namespace

void add_ctl_scenery(CLI::App& ctl, Job& job, const client::Options& connection) {
  add_ctl_level(ctl, job, connection);
  add_ctl_obstacle(ctl, job, connection);
}

}  // namespace camrig
