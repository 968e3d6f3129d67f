#include <memory>

#include <CLI/CLI.hpp>

#include "cli/hosting.h"
#include "cli/subcommand.h"

namespace camrig {
namespace {

constexpr std::string_view kDemoScene = R"(
[targets.runner]
mover = "path"
points = [[-20, 0, 10], [0, 0, 14], [22, 0, 8], [18, 0, -10], [0, 0, -2], [-18, 0, -12]]
curve = "spline"
end = "loop"
speed = 6

[targets.walker]
mover = "steer"
camera = "orbit"

[cameras]
chase = { rig = "chase", target = "runner", pivot = [0, 1.4, 0] }
follow = { rig = "follow", target = "runner", pivot = [0, 1, 0] }
boom = { rig = "boom", target = "runner", pivot = [0, 1.4, 0], azimuth = 140 }
first_person = { rig = "first_person", target = "runner", relative = true }
orbit = { rig = "orbit", target = "walker", pivot = [0, 1.4, 0], delay = 0 }
head = { rig = "head", target = "walker", pivot = [0, 1.6, 0], watch = "follow" }
turntable = { rig = "turntable", distance = 40, elevation = 25, spin = 10 }
viewer = { rig = "viewer", fit_radius = 25 }
fly = { rig = "fly", position = [0, 10, 35], pitch = -15 }
)";

void print_next_steps(const std::string& address) {
  fmt::print(R"(The demo is running at {0}, with a camera for every rig. In another terminal:

  camrig ctl list --server {0}
  camrig watch chase --server {0}
  camrig ctl set chase distance=12 height=5 --server {0}

Ctrl-C stops it.
)",
             address);
  std::ignore = std::fflush(stdout);
}

Result<> demo(const HostOptions& options) {
  Result<Scene> scene = parse_scene(kDemoScene, "the demo");
  CAMRIG_TRY(scene);
  return host(options, {std::move(*scene)}, print_next_steps);
}

}  // namespace

void add_demo(CLI::App& app, Job& job) {
  const auto options = std::make_shared<HostOptions>();
  CLI::App& command = *app.add_subcommand("demo", "Serve a built-in scene; it needs no files");
  add_host_options(command, *options);
  command.footer(R"(Examples:
  camrig demo
  camrig demo --port 7761 --record logs)");
  command.callback([&job, options] { job = [options] { return demo(*options); }; });
}

}  // namespace camrig
