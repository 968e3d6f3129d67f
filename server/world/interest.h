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

  void keep(Archive& archive) {
    steps_.keep_recent(archive, kCheckpointedHistory, [](const Step& step) { return step.time; });
  }

 private:
  struct Step {
    Seconds time = 0;
    double value = kUsual;

    void keep(Archive& archive) { archive.keep(time, value); }
  };

  [[nodiscard]] std::size_t first_after(Seconds time) const;

  // Of a run of equal values, only the first and the last are kept.
  Ring<Step> steps_;
};

}  // namespace camrig
