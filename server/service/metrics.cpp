#include "service/metrics.h"

#include <algorithm>

namespace camrig {

void TimeHistogram::add(Seconds value) {
  ++counts.at(std::ranges::lower_bound(kBounds, value) - kBounds.begin());
  sum += value;
}

}  // namespace camrig
