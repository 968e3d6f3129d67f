#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "params/reader.h"
#include "world/scenery.h"

namespace camrig {

// What a walker must find its way through in one tick.
struct Terrain {
  const Scenery& scenery;
  Solids solids;
};

// Takes a body where its mover wants it, as far as floors and walls allow. Its position is its
// feet.
//
// The body is a column of spheres that starts a step's height above the feet, so that low things
// pass beneath it. A probe from the lowest sphere finds what the feet stand on.
class Walker {
 public:
  void configure(ParamReader& params);

  // Stands the body on the level's floor under `point`, or else on the first one above.
  Vec3 place(const Vec3& point, const Terrain& terrain);
  Vec3 walk(const Vec3& from, const Vec3& wanted, Seconds dt, const Terrain& terrain);

  // The level decides the body's height, and its mover does not.
  [[nodiscard]] bool is_grounded() const { return grounded_; }
  // The last walk did not end where it was wanted, but for the floor's height.
  [[nodiscard]] bool was_hindered() const { return hindered_; }

  void keep(Archive& archive) {
    archive.keep(level_, grounded_, hindered_, fall_speed_, firm_height_);
  }

 private:
  struct Ground {
    Metres height = 0;
    Vec3 normal = kUp;
  };

  [[nodiscard]] Vec3 sphere_at(const Vec3& feet, int number) const;
  [[nodiscard]] std::optional<Ground> ground_under(const Vec3& feet, const Solids& solids) const;
  [[nodiscard]] std::optional<Hit> first_hit(const Vec3& feet, const Vec3& way,
                                             const Solids& solids) const;
  [[nodiscard]] Vec3 overlap_at(const Vec3& feet, const Solids& solids) const;
  Vec3 slide(Vec3 feet, Vec3 way, const Solids& solids);
  Vec3 stride(const Vec3& from, const Vec3& way, Metres own_height, const Solids& solids);
  // Nothing, if the body cannot stand there. If a slope is the cause, `slope` gets its normal.
  std::optional<Vec3> settle(Vec3 feet, Metres own_height, const Solids& solids, Vec3& slope);
  Vec3 fall(Vec3 feet, Seconds dt, const Terrain& terrain);

  bool solid_ = true;
  Metres radius_ = 0;
  Metres step_ = 0;
  double least_upness_ = 0;  // Of the normal of ground that can be climbed.
  Metres lowest_ = 0;        // The centres of the spheres, above the feet.
  Metres highest_ = 0;
  int spheres_ = 1;

  std::uint64_t level_ = 0;
  bool grounded_ = false;
  bool hindered_ = false;
  double fall_speed_ = 0;
  Metres firm_height_ = 0;  // Where it last stood on ground that is not too steep.
};

}  // namespace camrig
