#include <memory>

#include <CLI/CLI.hpp>

#include "cli/serving/demo_arena.h"
#include "cli/serving/demo_match.h"
#include "cli/serving/hosting.h"
#include "cli/subcommand.h"
#include "files/scenes/scene.h"

namespace camrig {
namespace {

// A camera for each rig, on the targets of `DemoMatch` and on a spectator who can be walked.
constexpr std::string_view kDemoScene = R"(
[targets.you]
mover = "steer"
camera = "orbit"
position = [-4, 0, 15]

[cameras]
chase = { rig = "chase", target = "red4", pivot = [0, 1.3, 0], smoothing = 0.7, distance = 7 }
follow = { rig = "follow", target = "ball", offset = [0, 11, 20], smoothing = 0.9, lens.fov = 45 }
boom = { rig = "boom", target = "blue4", pivot = [0, 1.3, 0], azimuth = 140, elevation = 12, smoothing = 0.9 }
first_person = { rig = "first_person", target = "blue5", relative = true, smoothing = 0.2 }
orbit = { rig = "orbit", target = "you", pivot = [0, 1.4, 0], elevation = 12, smoothing = 0.15, delay = 0 }
head = { rig = "head", target = "you", pivot = [0, 1.6, 0], watch = "orbit", gaze = "along", delay = 0 }
turntable = { rig = "turntable", distance = 45, elevation = 22, spin = 8 }
viewer = { rig = "viewer", fit_radius = 22, elevation = 40 }
fly = { rig = "fly", position = [-34, 7, 22], yaw = -55, pitch = -12, speed = 10 }
tripod = { rig = "tripod", target = "ball", position = [0, 9, 23], lens.subject_size = 0.13, foresight = 1 }
rail = { rig = "rail", target = "ball", points = [[-27, 4.5, 20.5], [27, 4.5, 20.5]], smoothing = 0.9, lens.subject_size = 0.16, foresight = 1.5 }
group = { rig = "group", targets = ["ball", "red4", "red5", "blue4", "blue5"], pivot = [0, 0.9, 0], foresight = 1 }
keyframes = { rig = "keyframes", end = "loop", keys = [
  { time = 0, position = [-40, 14, 30] },
  { time = 9, position = [0, 3, 16], look_at = [0, 1, -18], fov = 50 },
  { time = 18, position = [42, 12, 8] },
  { time = 27, position = [0, 20, -34] },
] }

# The same shot at the same instant, without foresight and with it.
plain = { rig = "follow", target = "ball", offset = [0, 6, 11], look_at_target = false, smoothing = 0.5, delay = 1.6 }
foresight = { rig = "follow", target = "ball", offset = [0, 6, 11], look_at_target = false, smoothing = 0.5, foresight = 1.5 }

# It sees three seconds ahead, so it is on a shot at goal before the ball is struck.
[cameras.director]
rig = "director"
foresight = 3
sources = [{ camera = "tripod", weight = 1.2 }, { camera = "rail", weight = 1.2 }, "follow", "chase", "group"]
own_shots = true
targets = ["ball", "red1", "red2", "red3", "red4", "red5", "blue1", "blue2", "blue3", "blue4", "blue5"]
)";

void print_address(const std::string& address) {
  fmt::print(R"(
Without foresight and with it, side by side: {0}/?camera=plain&compare=foresight
The demo is running; Ctrl-C stops it. Open {0}/
)",
             address);
  std::ignore = std::fflush(stdout);
}

Result<> demo(const HostOptions& options) {
  Result<Scene> scene = parse_scene(kDemoScene, "the demo");
  CAMRIG_TRY(scene);
  const auto arena = Level::build(demo_arena());
  CAMRIG_TRY(arena);
  scene->actions.insert(scene->actions.begin(), SetLevel{*arena});
  StartingRoom room{scene->room, scene->settings, std::move(scene->actions),
                    [match = DemoMatch()](Seconds dt) mutable { return match.step(dt); }};
  return host(options, {std::move(room)}, print_address);
}

}  // namespace

void add_demo(CLI::App& app, Job& job) {
  const auto options = std::make_shared<HostOptions>();
  CLI::App& command =
      *app.add_subcommand("demo", "Serve a built-in match, with a director and every rig to try");
  add_host_options(command, *options);
  command.footer(R"(Examples:
  camrig demo
  camrig demo --port 7761 --record logs

It prints the viewer's address. `camrig ctl list` and `camrig watch director --cuts` work on it too.)");
  command.callback([&job, options] { job = [options] { return demo(*options); }; });
}

}  // namespace camrig
