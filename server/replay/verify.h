#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>

#include "base/result.h"
#include "replay/log_format.h"

namespace camrig {

struct Verified {
  LogOrigin origin;
  // What was run again and found the same.
  std::uint64_t ticks = 0;
  std::uint64_t commands = 0;
  std::uint64_t poses = 0;
  Tick last_tick = 0;

  std::uint64_t unchecked_ticks = 0;  // What they need is not in the log.
  std::uint64_t gaps = 0;
  std::uint64_t missing_ticks = 0;
  bool has_poses = true;  // If not, only their hashes were compared.
  bool cut_short = false;
};

// Runs a log's room again and compares every pose, state hash and checkpoint, bit for bit. The
// error names the damage, or else the first tick that differs. `reached` is told of each tick.
Result<Verified> verify_log(std::unique_ptr<std::istream> log,
                            const std::function<void(Tick)>& reached = {});

// For people: a line, and one more for each thing to beware of.
std::string to_report(const Verified& verified);

}  // namespace camrig
