#include <span>
#include <string>

#include <benchmark/benchmark.h>

#include "figures.h"

namespace camrig::bench {
namespace {

Result<> print_figures(const std::string& program) {
  auto figures = measure_camera_steps();
  CAMRIG_TRY(figures);
  const auto spectators = measure_spectator_cost(program);
  CAMRIG_TRY(spectators);
  figures->push_back(*spectators);

  fmt::print("{:<40}{:>10}{:>10}{:>7}  {}\n", "CPU time for", "figure", "baseline", "ratio",
             "target");
  for (const Figure& figure : *figures) {
    fmt::print("{:<40}{:>7.0f} ns{:>7.0f} ns{:>7.2f}  {:<18}{}\n", figure.name, figure.cost,
               figure.baseline, figure.cost / figure.baseline, figure.target,
               figure.met ? "met" : "missed");
  }
  return {};
}

}  // namespace
}  // namespace camrig::bench

// A missed target is a result. Only a failure to measure gives exit status 1.
int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const std::span arguments(argv, argc);
  if (arguments.size() != 2) {
    fmt::print(stderr, "usage: camrig_bench PATH_OF_CAMRIG\n");
    return 2;
  }
  if (const auto printed = camrig::bench::print_figures(arguments[1]); !printed) {
    fmt::print(stderr, "camrig_bench: {}\n", printed.error().message);
    return 1;
  }
  return 0;
}
