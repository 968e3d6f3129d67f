#pragma once

#include <string>
#include <vector>

#include "base/result.h"

namespace camrig::bench {

// A cost beside that of a baseline from the same run, both in nanoseconds of CPU.
struct Figure {
  std::string name;
  double cost = 0;
  double baseline = 0;
  std::string target;
  bool met = false;
};

// One `chase` camera's share of `Room::step`, beside a bare follow loop.
Result<std::vector<Figure>> measure_camera_steps();

// What `program serve` spends on each pose that a UDP spectator gets, beside a bare `sendto` loop.
Result<Figure> measure_spectator_cost(const std::string& program);

}  // namespace camrig::bench
