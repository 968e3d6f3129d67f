#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include "figures.h"

namespace camrig::bench {
namespace {

struct Group {
  std::string_view name;
  Result<Figures> (*measure)(const std::string& program);
};

constexpr Group kGroups[]{
    {"poses", measure_pose_cost},
    {"crowds", measure_crowds},
    {"colyseus", measure_colyseus},
    {"latency", measure_latency},
    {"threads", measure_threads},
    {"rooms", measure_rooms},
    {"memory", measure_memory},
    {"replay", measure_replay},
    {"steps", measure_camera_steps},
    {"avoidance", measure_avoidance},
    {"checkpoints", measure_checkpoints},
    {"allocations", measure_allocations},
    {"bake", measure_baking},
    {"tenfold", measure_tenfold_bakes},
};

// Three significant digits, or all of a whole part that has more.
std::string amount(double value, std::string_view unit) {
  return value >= 100 ? fmt::format("{:.0f} {:<2}", value, unit)
                      : fmt::format("{:.3g} {:<2}", value, unit);
}

constexpr std::string_view kRow = "{:<12}{:<58}{:>12}{:>12}{:>10}  {:<8}{}\n";

void print_row(const Group& group, const Figure& figure) {
  const bool compared = figure.baseline != 0;
  const std::string_view verdict = figure.met ? "met" : "missed";
  fmt::print(kRow, group.name, figure.name, amount(figure.cost, figure.unit),
             compared ? amount(figure.baseline, figure.unit) : "",
             compared ? amount(figure.cost / figure.baseline, "") : "",
             figure.target.empty() ? "" : verdict, figure.target);
}

bool print_group(const Group& group, const std::string& program) {
  const Result<Figures> figures = group.measure(program);
  if (!figures) {
    fmt::print(stderr, "camrig_bench: {}\n", figures.error().message);
    return false;
  }
  for (const Figure& figure : *figures) {
    print_row(group, figure);
  }
  return true;
}

// In a process of its own, so that no group's figures depend on the heap that another left.
bool run_apart(const Group& group, const std::string& program) {
  const pid_t child = fork();
  if (child == 0) {
    _exit(print_group(group, program) ? 0 : 1);
  }
  int status = 1;
  if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
    fmt::print(stderr, "camrig_bench: {} was not measured\n", group.name);
    return false;
  }
  return true;
}

int usage() {
  fmt::print(stderr, "usage: camrig_bench PATH_OF_CAMRIG [GROUP...]\ngroups:");
  for (const Group& group : kGroups) {
    fmt::print(stderr, " {}", group.name);
  }
  fmt::print(stderr, "\n");
  return 2;
}

int run(const std::string& program, const std::vector<std::string>& names) {
  std::vector<Group> groups;
  for (const std::string& name : names) {
    const Group* const group = std::ranges::find(kGroups, name, &Group::name);
    if (group == std::end(kGroups)) {
      fmt::print(stderr, "camrig_bench: there is no group '{}'\n", name);
      return usage();
    }
    groups.push_back(*group);
  }
  if (groups.empty()) {
    groups.assign(std::begin(kGroups), std::end(kGroups));
  }
  // Each row shows at once, even in a pipe, and no fork inherits half of one.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  fmt::print(kRow, "Group", "Measure", "Figure   ", "Baseline   ", "Ratio   ", "", "Target");
  bool measured = true;
  for (const Group& group : groups) {
    measured = run_apart(group, program) && measured;
  }
  return measured ? 0 : 1;
}

}  // namespace
}  // namespace camrig::bench

// A missed target is a result. Only a failure to measure gives exit status 1.
int main(int argc, char** argv) {
  return argc < 2 ? camrig::bench::usage() : camrig::bench::run(argv[1], {argv + 2, argv + argc});
}
