#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

#include "base/result.h"
#include "replay/log_reader.h"
#include "room/room.h"

namespace camrig {

// What was run again and found the same.
struct Verified {
  LogOrigin origin;
  std::uint64_t ticks = 0;
  Tick last_tick = 0;
  std::uint64_t commands = 0;
  std::uint64_t poses = 0;
  bool cut_short = false;
};

// Runs a log's room again and compares every pose and state hash, bit for bit. The error names the
// first tick that differs, or the damage.
Result<Verified> verify_log(std::istream& log);

// For people: a line, and one more each for a cut and for another release.
std::string to_report(const Verified& verified);

}  // namespace camrig
