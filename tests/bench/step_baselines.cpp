#include "step_baselines.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include <glm/gtc/quaternion.hpp>

#include "timed_run.h"

namespace camrig::bench {

Result<double> bare_follow_step(const Town& town, int cameras) {
  constexpr Seconds kTickLength = 1.0 / 60;
  constexpr int kTicks = 180;
  struct Follower {
    Vec3 target{};
    Quat facing = kUnrotated;
    Vec3 position{};
    Quat orientation = kUnrotated;
  };
  std::vector<Follower> followers(cameras);
  const double ease = 1 - std::exp(-kTickLength / 0.3);
  std::vector<Seconds> times;
  for (int tick = 0; tick < kTicks; ++tick) {
    for (int index = 0; index < cameras; ++index) {
      const TargetUpdate runner = town.runner_at(index, tick * kTickLength);
      followers[index].target = runner.position;
      followers[index].facing = runner.orientation.value_or(kUnrotated);
    }
    const Seconds start = thread_time();
    for (Follower& camera : followers) {
      const Vec3 goal = camera.target + (camera.facing * Vec3{0, 2, 6});
      camera.position += (goal - camera.position) * ease;
      camera.orientation = glm::quatLookAt(glm::normalize(camera.target - camera.position), kUp);
    }
    times.push_back(thread_time() - start);
  }
  // This also keeps the compiler from dropping the loop.
  if (!std::ranges::all_of(followers, [](const Follower& camera) {
        return glm::dot(camera.orientation * kForward, camera.target - camera.position) > 0;
      })) {
    return invalid("the bare loop's cameras do not face their targets");
  }
  return median_of(times) * 1e9 / cameras;
}

Result<double> camera_controls_step(const std::filesystem::path& folder) {
  const std::string source = CAMRIG_SOURCE_DIR;
  const std::string modules = source + "/client_examples/web/node_modules";
  const std::string script = folder / "camera_controls_step.cjs";
  CAMRIG_TRY(run_timed({"env", "NODE_PATH=" + modules, modules + "/.bin/esbuild",
                        source + "/tests/bench/camera_controls_step.ts", "--bundle",
                        "--platform=node", "--outfile=" + script},
                       folder));
  double best = kUnlimited;
  for (const char* way : {"eased", "rigid"}) {
    fmt::print(stderr, "camera-controls, {}:", way);
    for (const char* cameras : {"1", "100", "1000", "10000"}) {
      const Result<TimedRun> run = run_timed({"node", script, way, cameras}, folder);
      CAMRIG_TRY(run);
      double nanoseconds = 0;
      if (!(std::istringstream(run->output) >> nanoseconds)) {
        return invalid("camera-controls gave no time, but: {}", run->output);
      }
      fmt::print(stderr, " {:.0f} ns among {};", nanoseconds, cameras);
      best = std::min(best, nanoseconds);
    }
    fmt::print(stderr, "\n");
  }
  return best;
}

}  // namespace camrig::bench
