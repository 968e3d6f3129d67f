// Films 200 seeded walks through real levels, and judges every pose by brute force.
#include <algorithm>
#include <filesystem>
#include <span>

#include <fmt/core.h>

#include "files/levels/level_file.h"
#include "sim/shoot.h"

namespace camrig::test {
namespace {

constexpr unsigned kWalksInEach = 100;
constexpr Seconds kWalkLength = 20;

struct RealLevel {
  std::string file;
  std::vector<Vec3> starts;
};

// Of one camera, over many walks.
struct Tally {
  Audit total;
  std::vector<double> peak_accelerations;

  void add(const Audit& walk) {
    total.add(walk);
    peak_accelerations.push_back(walk.peak_acceleration);
  }
};

using Tallies = std::array<Tally, kCrewNames.size()>;

void print_table(const std::string& title, Tallies tallies) {
  fmt::print("\n{}\n{:10}{:>8}{:>11}{:>11}{:>11}{:>10}{:>6}{:>10}{:>9}{:>11}{:>9}{:>9}\n", title,
             "camera", "poses", "too close", "crossings", "clearance", "in sight", "cuts",
             "distance", "crowding", "peak m/s", "m/s^2", "median");
  for (const Crew crew : kCrews) {
    auto& [total, peaks] = tallies.at(crew);
    std::ranges::sort(peaks);
    fmt::print("{:10}{:8}{:11}{:11}{:9.3f} m{:9.2f}%{:6}{:8.2f} m{:8.2f}%{:11.1f}{:9.0f}{:9.0f}\n",
               kCrewNames.at(crew), total.poses, total.too_close, total.crossings,
               total.least_clearance, 100 * total.in_sight(), total.cuts,
               total.distances / total.poses, 100.0 * total.crowding / total.poses,
               total.peak_speed, total.peak_acceleration, peaks[peaks.size() / 2]);
  }
}

bool meets_goals(const Tallies& tallies) {
  const auto all = [&](auto holds) {
    return std::ranges::all_of(std::span(tallies).first(Unaided), holds, &Tally::total);
  };
  const Audit& chase = tallies[Chase].total;
  const Audit& foreseen = tallies[Foreseen].total;
  const std::array<std::pair<const char*, bool>, 5> goals{{
      {"every pose keeps its clearance, and no step crosses a triangle", all(&Audit::is_clear)},
      {"each camera has the subject in sight 97% of the time",
       all([](const Audit& total) { return total.in_sight() >= 0.97; })},
      {"foresight at least halves the peak acceleration near walls",
       foreseen.peak_acceleration <= chase.peak_acceleration / 2},
      {"with foresight, the chase stays under 20 m/s", foreseen.peak_speed < 20},
      {"without, it stays under 20 m/s or the unaided peak, whichever is higher",
       chase.peak_speed < std::max(20.0, tallies[Unaided].total.peak_speed * 1.01)},
  }};
  fmt::print("\n");
  for (const auto& [goal, met] : goals) {
    fmt::print("{:8}{}\n", met ? "met" : "MISSED", goal);
  }
  return std::ranges::all_of(goals, [](const auto& goal) { return goal.second; });
}

int soak(const std::filesystem::path& folder) {
  // The living room's second start is on its terrace.
  const std::array<RealLevel, 2> levels{
      {{"dungeon.obj", {{0, 10, -20}}}, {"living_room.glb", {{2, 1, 0}, {0, 1, 4}}}}};
  Tallies overall;
  for (const auto& [file, starts] : levels) {
    if (!std::filesystem::exists(folder / file)) {
      fmt::print("SKIPPED: there is no {}; set CAMRIG_DATA to the folder that has levels/\n",
                 (folder / file).string());
      return 0;
    }
    const Result<Mesh> mesh = load_mesh(folder / file);
    if (!mesh) {
      fmt::print(stderr, "{}\n", mesh.error().message);
      return 1;
    }
    const Location location(*mesh, starts);
    Tallies tallies;
    for (unsigned seed = 1; seed <= kWalksInEach; ++seed) {
      const Shoot filmed = shoot(location, seed, kWalkLength);
      for (const Crew crew : kCrews) {
        tallies.at(crew).add(filmed.audits.at(crew));
        overall.at(crew).add(filmed.audits.at(crew));
      }
    }
    print_table(fmt::format("{}: {} walks of {} s, on {:.0f} square metres of floor", file,
                            kWalksInEach, kWalkLength, location.floors.square_metres()),
                tallies);
  }
  print_table("Together", overall);
  return meets_goals(overall) ? 0 : 1;
}

}  // namespace
}  // namespace camrig::test

int main(int count, char** arguments) {
  if (count != 2) {
    fmt::print(stderr, "Usage: camrig_soak LEVELS_FOLDER\n");
    return 2;
  }
  return camrig::test::soak(arguments[1]);
}
