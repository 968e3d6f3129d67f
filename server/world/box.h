#pragma once

#include <algorithm>
#include <limits>

#include <glm/common.hpp>

#include "math/types.h"

namespace camrig {

// Bounds along the world's axes. They start empty.
struct Box {
  Vec3 low{std::numeric_limits<double>::infinity()};
  Vec3 high{-std::numeric_limits<double>::infinity()};

  [[nodiscard]] bool empty() const { return low.x > high.x; }

  void cover(const Box& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }

  void cover(const Vec3& point) { cover({point, point}); }

  [[nodiscard]] Box grown(const Vec3& by) const { return {low - by, high + by}; }

  // Whether the line from `from` to `from + way` comes within `reach` of it on every axis at once.
  [[nodiscard]] bool meets(const Vec3& from, const Vec3& way, Metres reach) const {
    double enter = 0;
    double leave = empty() ? -1 : 1;
    for (int axis = 0; axis < 3 && enter <= leave; ++axis) {
      const double to_low = low[axis] - reach - from[axis];
      const double to_high = high[axis] + reach - from[axis];
      if (way[axis] != 0) {
        enter = std::max(enter, (way[axis] > 0 ? to_low : to_high) / way[axis]);
        leave = std::min(leave, (way[axis] > 0 ? to_high : to_low) / way[axis]);
      } else if (to_low > 0 || to_high < 0) {
        return false;
      }
    }
    return enter <= leave;
  }
};

}  // namespace camrig
