#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "math/types.h"

namespace camrig {

// docs/debugging.md explains each.
enum class FaultKind : std::uint8_t {
  // Of the log.
  Damage,
  CutShort,
  Gap,
  Differs,
  // Of the server.
  Stall,
  // Of a feed.
  Silence,
  Outlier,
  Teleport,
  Dropped,
  // Of a camera.
  NoPose,
  TargetLost,
  Starved,
  WalledOff,
};

inline std::string_view name_of(FaultKind kind) {
  constexpr std::array<std::string_view, 13> kNames{
      "damage",   "cut_short", "gap",     "differs",     "stall",   "silence",   "outlier",
      "teleport", "dropped",   "no_pose", "target_lost", "starved", "walled_off"};
  return kNames.at(static_cast<std::size_t>(kind));
}

// Something that went wrong while a log was made, or has gone wrong with it since.
struct Fault {
  FaultKind kind = FaultKind::Damage;
  Seconds time = 0;  // Room time.
  Seconds length = 0;
  std::string name;  // Of the target or the camera, if it is about one.
  std::string words;
};

}  // namespace camrig
