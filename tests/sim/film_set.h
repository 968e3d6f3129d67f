#pragma once

#include "sim/audit.h"
#include "sim/levels.h"
#include "support/studio.h"

namespace camrig::test {

inline constexpr Vec3 kChest{0, 1.5, 0};

// A studio with walls on a floor, and a hero who stands at the origin until told otherwise.
class FilmSet : public Studio {
 public:
  explicit FilmSet(const std::vector<Box>& walls, std::uint32_t tick_rate = 60)
      : Studio(tick_rate), dt_(1.0 / tick_rate), geometry_(with_ground(walls)) {
    must(level_of(with_ground(walls)));
    hero(standing());
  }

  void hero(Motion motion) {
    target(motion);
    motion_ = std::move(motion);
  }

  // The subject is the hero's chest.
  [[nodiscard]] Audit judge(const std::vector<Pose>& poses, const Bulk& bulk = {}) const {
    const auto chest_at = [&](Seconds time) { return motion_(time).position + kChest; };
    return audit(geometry_, poses, chest_at, bulk, dt_);
  }

  // A wall right across the set, with its face at `z`.
  static Box wall_from(Metres z) { return {{-50, 0, z}, {50, 30, z + 0.2}}; }

 private:
  static Mesh with_ground(std::vector<Box> walls) {
    walls.push_back(kGround);
    return mesh_of(walls);
  }

  Seconds dt_;
  Geometry geometry_;
  Motion motion_;
};

inline testing::AssertionResult is_clear(const Audit& found) {
  if (found.is_clear()) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "of " << found.poses << " poses, " << found.too_close << " are too close (down to "
         << found.least_clearance << " m), and " << found.crossings << " steps cross a triangle";
}

inline void append(std::vector<Pose>& take, const std::vector<Pose>& more) {
  take.insert(take.end(), more.begin(), more.end());
}

}  // namespace camrig::test
