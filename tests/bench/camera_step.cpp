#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include "figures.h"
#include "room/room.h"

namespace camrig::bench {
namespace {

constexpr std::array kCameraCounts{1000, 10000};
constexpr double kStepTargetNanoseconds = 500;
constexpr Seconds kTickLength = 1.0 / 60;
constexpr int kWarmUpTicks = 60;
// Fixed, because tracks grow with every tick.
constexpr int kTimedTicks = 180;
constexpr int kRepetitions = 3;

// Every camera has a target of its own, which laps a circle of 20 m at 10 m/s.
TargetUpdate runner_at(int index, Seconds time) {
  const Radians yaw = index + (time / 2);
  return {.name = fmt::format("runner{}", index),
          .position = {(20 * std::cos(yaw)) + index, 0, -20 * std::sin(yaw)},
          .orientation = glm::angleAxis(yaw, kUp)};
}

Result<> add_chase_cameras(Room& room, int count) {
  for (int index = 0; index < count; ++index) {
    CAMRIG_TRY(room.apply({.action = SetCamera{.name = fmt::format("camera{}", index),
                                               .rig = "chase",
                                               .params = {{"target", runner_at(index, 0).name}}}}));
  }
  return {};
}

Result<> feed_runners(Room& room, int count) {
  const Seconds now = room.time_of(room.tick());
  FeedTargets targets{.time = now};
  for (int index = 0; index < count; ++index) {
    targets.updates.push_back(runner_at(index, now));
  }
  return room.apply({.action = std::move(targets), .time = now});
}

// Feeding is left out of the time: it is the cost of a target, not of a camera.
Result<> run_room(benchmark::State& state, int count) {
  Room room({});
  CAMRIG_TRY(add_chase_cameras(room, count));
  for (int tick = 0; tick < kWarmUpTicks; ++tick) {
    CAMRIG_TRY(feed_runners(room, count));
    room.step(room.tick() + 1);
  }
  while (state.KeepRunning()) {
    state.PauseTiming();
    CAMRIG_TRY(feed_runners(room, count));
    state.ResumeTiming();
    room.step(room.tick() + 1);
    benchmark::DoNotOptimize(room.state_hash());
  }
  const Pose* const pose = room.cameras().pose_of("camera0");
  if (pose == nullptr || pose->status != PoseStatus::Tracking || glm::length(pose->velocity) < 1) {
    return invalid("the cameras were not following their targets");
  }
  return {};
}

void step_room(benchmark::State& state, int count) {
  if (const auto ran = run_room(state, count); !ran) {
    state.SkipWithError(ran.error().message.c_str());
  }
}

// What a game would write by hand: ease towards a point behind the target, and look at it.
void step_bare_loop(benchmark::State& state, int count) {
  struct Follower {
    Vec3 target{};
    Quat facing = kUnrotated;
    Vec3 position{};
    Quat orientation = kUnrotated;
  };
  std::vector<Follower> followers(count);
  const double ease = 1 - std::exp(-kTickLength / 0.3);
  for (int tick = 0; state.KeepRunning(); ++tick) {
    state.PauseTiming();
    for (int index = 0; index < count; ++index) {
      const TargetUpdate runner = runner_at(index, tick * kTickLength);
      followers[index].target = runner.position;
      followers[index].facing = runner.orientation.value_or(kUnrotated);
    }
    state.ResumeTiming();
    for (Follower& camera : followers) {
      const Vec3 goal = camera.target + (camera.facing * Vec3{0, 2, 6});
      camera.position += (goal - camera.position) * ease;
      camera.orientation = glm::quatLookAt(glm::normalize(camera.target - camera.position), kUp);
    }
    benchmark::DoNotOptimize(followers.data());
    benchmark::ClobberMemory();
  }
}

// Keeps each benchmark's median, in nanoseconds of CPU a tick.
class Medians : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.error_occurred) {
        error_ = run.error_message;
      } else if (run.aggregate_name == "median") {
        medians_[run.run_name.function_name] = run.GetAdjustedCPUTime();
      }
    }
  }

  [[nodiscard]] Result<double> of(const std::string& name) const {
    if (!medians_.contains(name)) {
      return invalid("{} did not run: {}", name, error_);
    }
    return medians_.at(name);
  }

 private:
  std::map<std::string, double> medians_;
  std::string error_;
};

Result<Figure> measure_step(int count) {
  benchmark::ClearRegisteredBenchmarks();
  for (auto* const added : {benchmark::RegisterBenchmark("room", step_room, count),
                            benchmark::RegisterBenchmark("bare", step_bare_loop, count)}) {
    added->Iterations(kTimedTicks)->Repetitions(kRepetitions);
  }
  Medians medians;
  benchmark::RunSpecifiedBenchmarks(&medians);
  const auto room = medians.of("room");
  CAMRIG_TRY(room);
  const auto bare = medians.of("bare");
  CAMRIG_TRY(bare);
  return Figure{.name = fmt::format("a chase step, among {} cameras", count),
                .cost = *room / count,
                .baseline = *bare / count,
                .target = fmt::format("under {} ns", kStepTargetNanoseconds),
                .met = *room / count < kStepTargetNanoseconds};
}

}  // namespace

Result<std::vector<Figure>> measure_camera_steps() {
  std::vector<Figure> figures;
  for (const int count : kCameraCounts) {
    const auto figure = measure_step(count);
    CAMRIG_TRY(figure);
    figures.push_back(*figure);
  }
  return figures;
}

}  // namespace camrig::bench
