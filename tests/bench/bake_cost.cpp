#include <algorithm>
#include <fstream>
#include <iterator>

#include <fmt/format.h>

#include "figures.h"
#include "match.h"
#include "timed_run.h"

namespace camrig::bench {
namespace {

constexpr int kTableRate = 25;
constexpr int kMatchSeconds = 45 * 60;
constexpr int kBakeRounds = 3;

struct BakeJob {
  std::vector<SetCamera> cameras;
  int targets = kPlayers;
  int seconds = kMatchSeconds;
  int fps = 60;
};

Result<> write_inputs(const BakeJob& job, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  std::ofstream table(folder / "tracks.csv");
  table << "time,id,x,y,z\n";
  for (int frame = 0; frame <= job.seconds * kTableRate; ++frame) {
    const Seconds time = static_cast<double>(frame) / kTableRate;
    for (const TargetUpdate& player : players_at(time, job.targets).updates) {
      table << fmt::format("{:.2f},{},{:.3f},0,{:.3f}\n", time, player.name, player.position.x,
                           player.position.z);
    }
  }
  std::ofstream scene(folder / "scene.toml");
  for (const SetCamera& camera : job.cameras) {
    scene << fmt::format("[cameras.{}]\nrig = \"{}\"\n", camera.name, camera.rig);
    for (const auto& [name, value] : camera.params) {
      scene << fmt::format("{} = {}\n", name, to_text(value));
    }
  }
  if (!table.flush() || !scene.flush()) {
    return fail(ErrorCode::Unavailable, "cannot write to {}", folder.string());
  }
  return {};
}

Result<TimedRun> bake_once(const std::string& program, const BakeJob& job,
                           const std::filesystem::path& folder) {
  const std::filesystem::path poses = folder / "poses.csv";
  Result<TimedRun> run =
      run_timed({program, "bake", folder / "tracks.csv", "--scene", folder / "scene.toml", "--fps",
                 std::to_string(job.fps), "--out", poses},
                folder);
  CAMRIG_TRY(run);
  std::ifstream written(poses);
  const auto rows = std::count(std::istreambuf_iterator<char>(written), {}, '\n') - 1;
  std::filesystem::remove(poses);
  if (const auto wanted = std::ssize(job.cameras) * job.seconds * job.fps; rows < wanted) {
    return invalid("a bake wrote {} poses, where {} were due", rows, wanted);
  }
  return run;
}

// The median run of each job. They take turns, so that all meet the same machine.
Result<std::vector<TimedRun>> bake_in_turn(const std::string& program,
                                           const std::vector<BakeJob>& jobs,
                                           const std::filesystem::path& folder) {
  std::vector<std::vector<TimedRun>> runs(jobs.size());
  for (int round = 0; round < kBakeRounds; ++round) {
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      const std::filesystem::path own = folder / std::to_string(index);
      CAMRIG_TRY(round == 0 ? write_inputs(jobs[index], own) : Result<>());
      const Result<TimedRun> run = bake_once(program, jobs[index], own);
      CAMRIG_TRY(run);
      runs[index].push_back(*run);
    }
  }
  std::vector<TimedRun> medians;
  for (std::vector<TimedRun>& of_job : runs) {
    std::ranges::sort(of_job, {}, &TimedRun::wall);
    medians.push_back(of_job[kBakeRounds / 2]);
  }
  return medians;
}

std::vector<SetCamera> chasers_of_players(int count) {
  std::vector<SetCamera> cameras(count);
  for (int index = 0; index < count; ++index) {
    cameras[index] = {fmt::format("camera{}", index),
                      "chase",
                      {{"target", fmt::format("p{}", index % kPlayers)}}};
  }
  return cameras;
}

Figure baking_figure(std::string_view scene, const TimedRun& run) {
  return {.name = fmt::format("baking 45 minutes with {}, beside real time", scene),
          .cost = run.wall,
          .baseline = kMatchSeconds,
          .target = fmt::format("300 times real time; it is {:.0f}", kMatchSeconds / run.wall),
          .met = kMatchSeconds / run.wall >= 300,
          .unit = "s"};
}

// What the program takes to start would flatter a ratio, so that of a tiny bake is taken off.
Result<Figures> tenfold_figures(const std::string& program, std::string_view what,
                                const BakeJob& small, const BakeJob& large,
                                const std::filesystem::path& folder) {
  const BakeJob tiny{.cameras = chasers_of_players(1), .targets = 1, .seconds = 1};
  const auto runs = bake_in_turn(program, {tiny, small, large}, folder);
  CAMRIG_TRY(runs);
  Figures figures;
  for (const auto measure : {&TimedRun::cpu, &TimedRun::peak_megabytes}) {
    const bool is_time = measure == &TimedRun::cpu;
    const double before = (*runs)[1].*measure - (*runs)[0].*measure;
    const double after = (*runs)[2].*measure - (*runs)[0].*measure;
    if (before <= 0) {
      return invalid("the smaller bake for {} cost no more than a tiny one", what);
    }
    figures.push_back({fmt::format("{} for {}", is_time ? "time" : "memory", what), after, before,
                       "at most 12 times", after <= 12 * before, is_time ? "s" : "MB"});
  }
  return figures;
}

}  // namespace

Result<Figures> measure_baking(const std::string& program) {
  return in_scratch_folder([&](const std::filesystem::path& folder) -> Result<Figures> {
    const auto runs = bake_in_turn(program, {{chasers_of_players(1)}, {match_cameras()}}, folder);
    CAMRIG_TRY(runs);
    return Figures{baking_figure("a chase", runs->front()),
                   baking_figure("8 cameras", runs->back())};
  });
}

Result<Figures> measure_tenfold_bakes(const std::string& program) {
  struct Growth {
    std::string_view what;
    BakeJob small;
    BakeJob large;
  };
  // One camera that films every target, so that each is read in every tick.
  const std::vector<SetCamera> group{{"everyone", "group"}};
  // One pose a second is written, so that the time is that of what has grown.
  const std::vector<Growth> growths{
      {"10,000 cameras, beside 1,000",
       {.cameras = chasers_of_players(1000), .seconds = 5, .fps = 1},
       {.cameras = chasers_of_players(10'000), .seconds = 5, .fps = 1}},
      {"10,000 targets, beside 1,000",
       {.cameras = group, .targets = 1000, .seconds = 4, .fps = 1},
       {.cameras = group, .targets = 10'000, .seconds = 4, .fps = 1}},
      {"1,552,500 rows, beside 155,250",
       {.cameras = chasers_of_players(1), .seconds = kMatchSeconds / 10, .fps = 1},
       {.cameras = chasers_of_players(1), .fps = 1}}};
  return in_scratch_folder([&](const std::filesystem::path& folder) -> Result<Figures> {
    Figures figures;
    for (const auto& [what, small, large] : growths) {
      const Result<Figures> pair = tenfold_figures(program, what, small, large, folder);
      CAMRIG_TRY(pair);
      figures.insert(figures.end(), pair->begin(), pair->end());
    }
    return figures;
  });
}

}  // namespace camrig::bench
