#pragma once

#include "math/types.h"
#include "world/ring.h"

namespace camrig {

// How much a director wants one target in view, over time. Each value holds until the next.
class InterestHistory {
 public:
  static constexpr double kUsual = 1;

  // Values may come in any order. One for an instant that already has one replaces it.
  void set(Seconds time, double value);
  void drop_after(Seconds time);
  // Drops what is not needed to read `time` or later.
  void forget_before(Seconds time);

  [[nodiscard]] double at(Seconds time) const;
  [[nodiscard]] bool empty() const { return steps_.empty(); }

 private:
  struct Step {
    Seconds time = 0;
    double value = kUsual;
  };

  [[nodiscard]] std::size_t first_after(Seconds time) const;

  // Of a run of equal values, only the first and the last are kept.
  Ring<Step> steps_;
};

}  // namespace camrig
