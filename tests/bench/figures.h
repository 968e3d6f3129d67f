#pragma once

#include <algorithm>
#include <ctime>
#include <string>
#include <vector>

#include "base/result.h"

namespace camrig::bench {

// A row of the table: a cost beside that of a baseline from the same run.
struct Figure {
  std::string name;
  double cost = 0;
  double baseline = 0;  // 0 if there is none.
  std::string target;   // Empty if there is none.
  bool met = false;
  std::string unit = "ns";
};

using Figures = std::vector<Figure>;

// This thread's CPU time, in seconds.
inline double thread_time() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + (static_cast<double>(used.tv_nsec) / 1e9);
}

inline double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// The groups, which main.cpp lists. `program` is the path of camrig.

// What `program serve` spends on each pose that arrives: beside bare sends, and beside Colyseus.
Result<Figures> measure_pose_cost(const std::string& program);
Result<Figures> measure_colyseus(const std::string& program);

// 2,000 spectators on a core, and 10,000 with batches, each beside a tenth as many.
Result<Figures> measure_crowds(const std::string& program);

// From input to pose, and how late ticks are, with 1,000 spectators.
Result<Figures> measure_latency(const std::string& program);

// Overloaded rooms on two threads beside one; and 200 light rooms beside 20.
Result<Figures> measure_threads(const std::string& program);
Result<Figures> measure_rooms(const std::string& program);

// The server's memory for each spectator, and with none.
Result<Figures> measure_memory(const std::string& program);

// Recording an hour of a match, then seeking in its log and having `program` verify it.
Result<Figures> measure_replay(const std::string& program);

// One `chase` camera's share of `Room::step`, with and without foresight, beside a bare follow loop
// and camera-controls.
Result<Figures> measure_camera_steps(const std::string& program);

// That step in a town whose walls push cameras in, beside the same in the open.
Result<Figures> measure_avoidance(const std::string& program);

// In the same rooms, recorded, the tick that takes a checkpoint beside one that does not.
Result<Figures> measure_checkpoints(const std::string& program);

// Calls of `operator new` in the steady ticks of a room that has everything, alone and served.
Result<Figures> measure_allocations(const std::string& program);

// `program bake` on half a football match.
Result<Figures> measure_baking(const std::string& program);

// `program bake` with ten times the cameras, the targets and the rows.
Result<Figures> measure_tenfold_bakes(const std::string& program);

}  // namespace camrig::bench
