#pragma once

#include <optional>

#include "world/scenery.h"

// The questions that avoidance asks of the scenery. They keep no state.
namespace camrig {

// A pillar, a tree or a person: anything up to this wide can be waited for, or stepped round.
inline constexpr Metres kNarrow = 1;

// Where a boom starts: close to the subject, with room for the boom's sphere.
struct Anchor {
  Vec3 point{};
  Metres radius = 0;  // Of that sphere. In a tight spot it is less than was asked for.
  Metres rise = 0;    // How far up the subject's body `Scout::raised` has taken the point.
};

// The shares of a boom's length that are free.
struct FreeShare {
  double of_walls = 1;
  double of_all = 1;  // With narrow things counted too. Thin ones never are.
};

// Sweeps a sphere from the subject to the camera: the boom. It starts from the nearest point that
// has room, so feet on a floor or a shoulder on a wall do not block it.
struct Scout {
  Metres radius = 0;  // Of the boom.
  Metres thin = 0;
  // A pivot that is shut in this closely on all sides is inside something, and is filmed from
  // outside it.
  Metres cell = 0;
  // A surface up to this far above the pivot is the floor, which its feet have sunk into.
  Metres sinking = 0;

  // `arm` is from the pivot to the camera.
  [[nodiscard]] Anchor anchor(const Solids& solids, const Vec3& pivot, const Vec3& arm) const;

  // Taken up to `height` above the floor, as far as there is headroom. The height is the floor's
  // and not the feet's, so the rise fades as they leave it, and what flies has none.
  [[nodiscard]] static Anchor raised(const Solids& solids, const Anchor& anchor, Metres height);

  // The camera is at the share `camera` of the way. What is narrow is a wall to it from there on.
  [[nodiscard]] FreeShare free_share(const Solids& solids, const Anchor& anchor, const Vec3& tip,
                                     double camera) const;
};

// Where a sphere that was swept from `from` to `to` touched.
Vec3 touch_of(const Solids& solids, const Hit& hit, const Vec3& from, const Vec3& to,
              Metres radius);

// If what was touched, going in `direction`, is under `width` across: the unit vector along which
// it can be passed on either side. That is level for a post, and upright for a rail.
std::optional<Vec3> way_round(const Solids& solids, const Vec3& touch, const Vec3& direction,
                              Metres width);

// Whether only things that can be passed lie on a straight line.
bool is_passable(const Solids& solids, const Vec3& from, const Vec3& to);

}  // namespace camrig
