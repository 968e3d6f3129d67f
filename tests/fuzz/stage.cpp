#include "fuzz/stage.h"

#include "fuzz/checks.h"
#include "fuzz/values.h"

namespace camrig::fuzz {

// Ticks are few, so that an input can cover seconds in little time.
const std::string_view kStageText = R"([room]
tick_rate = 5
level = "yard.obj"
spectator_delay = 0.4
spectator_cameras = 2

[obstacles.balloon]
shape = "sphere"
target = "rival"
position = [0, 3, 0]
radius = 0.8

[targets.hero]
position = [1, 0, -3]
orientation = [0, 0, 0, 1]

[targets.rival]
mover = "path"
points = [[4, 0, 2], [-5, 0, -10]]
speed = 5

[targets.player]
mover = "steer"

[cameras.tv]
rig = "orbit"
delay = 0.4
target = "hero"
)";

const Scene& stage() {
  static const Scene kScene = must(parse_scene(kStageText, "stage", kStageFolder));
  return kScene;
}

const std::vector<SetCamera>& camera_of_each_rig() {
  static const std::vector<SetCamera> kCameras = [] {
    Room room(stage().settings);
    for (const Action& action : stage().actions) {
      must(room.apply({action}));
    }
    Random random(1);
    std::vector<SetCamera> cameras;
    for (const Kind* kind : rig_kinds()) {
      SetCamera camera{.name = "cam", .rig = std::string(kind->name)};
      for (int tries = 0; tries == 0 || !room.apply({camera}); ++tries) {
        require(tries < 1000, "some parameters suit each rig", kind->name);
        camera.params = any_params(kind->table, 2, random);
        // Either could keep it from having a pose within an input's few seconds.
        camera.params.erase("delay");
        camera.params.erase("foresight");
      }
      must(room.apply({RemoveCamera{camera.name}}));
      cameras.push_back(std::move(camera));
    }
    // Few draws would give a director that has anything to decide.
    cameras.push_back({.name = "cam",
                       .rig = "director",
                       .params = {{"own_shots", true},
                                  {"sources", Value::List{"tv"}},
                                  {"foresight", 0.4},
                                  {"min_shot", 0.5},
                                  {"max_shot", 1}}});
    must(room.apply({cameras.back()}));
    return cameras;
  }();
  return kCameras;
}

}  // namespace camrig::fuzz
