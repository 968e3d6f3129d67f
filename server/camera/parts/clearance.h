#pragma once

#include <optional>

#include "world/scenery.h"

// Moves a sphere among solids. None of these takes its centre through a surface, except
// `clear_spot_near`.
namespace camrig {

struct Clearing {
  Vec3 point{};
  // To the nearest surface, but at most the radius asked for. It is less where that does not fit.
  Metres room = 0;
};

// Moves a sphere off whatever it overlaps. In a gap too narrow for it, it goes to the middle.
Clearing pushed_clear(const Solids& solids, const Vec3& point, Metres radius);

// The same for a sphere that need not travel: from a crack, it goes to a place close by that fits.
Vec3 clear_spot_near(const Solids& solids, const Vec3& point, Metres radius);

// Where a sphere ends up that sets out for `to` and slides along what it meets. That is exactly
// `to` if it meets nothing. The straight line from `from` to there crosses no surface.
Clearing slide(const Solids& solids, const Vec3& from, const Vec3& to, Metres radius);

}  // namespace camrig
