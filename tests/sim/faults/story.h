#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <string>

#include "service/role.h"
#include "sim/faults/run.h"

namespace camrig::faults {

// What one seed is about. Each kind of fault is left out of some seeds, since one can hide another.
struct Story {
  static constexpr Seconds kStormSeconds = 15;
  static constexpr Seconds kCalmSeconds = 12;
  static constexpr Seconds kSettled = kStormSeconds + 6;
  static constexpr double kHeroSpeed = 4;  // Along x, from the origin at time 0.
  static constexpr Seconds kSourceEpoch = 5000;

  explicit Story(Run& run)
      : tick_rate(static_cast<std::uint32_t>(10 + run.below(21))),
        spectator_delay(run.between(0.5, 2.5)),
        restarts(run.chance(0.6)),
        disk_faults(run.chance(0.6)),
        host_stalls(run.chance(0.5)) {}

  // The camera "tv" follows the hero rigidly, this far behind the room.
  [[nodiscard]] Seconds tv_delay() const { return spectator_delay + 0.2; }

  std::uint32_t tick_rate;
  Seconds spectator_delay;
  bool restarts;
  bool disk_faults;
  bool host_stalls;
};

inline std::string token_of(Role role) {
  return fmt::format("a-secret-for-role-{}", static_cast<int>(role));
}

// A name that says when it was thought of, so that it can be caught arriving too soon.
inline constexpr std::string_view kStampPrefix = "at-ms-";
inline std::string stamp(Seconds now) {
  return fmt::format("{}{:06}", kStampPrefix, static_cast<int>(std::floor(now * 1000)));
}

// How often each thing happened: a run in which nothing goes wrong proves nothing.
using Tally = std::map<std::string, std::uint64_t, std::less<>>;

}  // namespace camrig::faults
