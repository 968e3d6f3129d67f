#pragma once

#include <array>
#include <string_view>

#include "sim/audit.h"
#include "sim/walker.h"

namespace camrig::test {

// A level, ready to be walked through.
struct Location {
  Location(const Mesh& mesh, const std::vector<Vec3>& starts)
      : level(level_of(mesh)), geometry(mesh), floors(geometry, starts) {}

  SetLevel level;
  Geometry geometry;
  Floors floors;
};

// The cameras that film every walk.
//   Chase:    `chase` at smoothing 0.6, 3 to 6 m behind.
//   Foreseen: the same with 1 s of foresight.
//   Mixed:    a random rig and lens with shake and look input, blended to another every few
//   seconds.
//   Unaided:  Chase with avoidance switched off, to compare with.
enum Crew : std::uint8_t { Chase, Foreseen, Mixed, Unaided };
inline constexpr std::array kCrews{Chase, Foreseen, Mixed, Unaided};
inline constexpr std::array<std::string_view, 4> kCrewNames{"chase", "foreseen", "mixed",
                                                            "unaided"};

struct Shoot {
  Walk walk;
  std::array<std::vector<Pose>, kCrewNames.size()> takes;
  std::array<Audit, kCrewNames.size()> audits;
};

// One walk in three has no `pivot`, so its cameras look at the feet, and must see the knees. In the
// others they look at the chest.
Shoot shoot(const Location& location, unsigned seed, Seconds length, std::uint32_t tick_rate = 60);

}  // namespace camrig::test
