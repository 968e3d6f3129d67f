#pragma once

#include <functional>
#include <vector>

#include "sim/geometry.h"

namespace camrig::test {

// What a take must keep clear of the level. These are a camera's defaults.
struct Bulk {
  Metres near = 0.1;
  double aspect = 16.0 / 9;
  Metres clearance = 0.1;
};

inline constexpr Metres kNearWalls = 1.5;

// What brute force finds in one take, or in several.
struct Audit {
  int poses = 0;
  int too_close = 0;
  int crossings = 0;
  int hidden = 0;
  int crowding = 0;  // Within half a metre of the subject.
  int cuts = 0;
  Metres least_clearance = 1;
  Metres distances = 0;  // From the subject, summed.
  double peak_speed = 0;
  double peak_acceleration = 0;  // Of poses that have the level within `kNearWalls`.

  void add(const Audit& other);
  [[nodiscard]] double in_sight() const { return 1 - (static_cast<double>(hidden) / poses); }
  [[nodiscard]] bool is_clear() const { return poses > 0 && too_close == 0 && crossings == 0; }
};

// `poses` are `dt` apart. `subject_at(time)` is the point that must be in sight.
Audit audit(const Geometry& level, const std::vector<Pose>& poses,
            const std::function<Vec3(Seconds)>& subject_at, const Bulk& bulk = {},
            Seconds dt = 1.0 / 60);

}  // namespace camrig::test
