#pragma once

#include <algorithm>
#include <limits>

namespace camrig {

// A token bucket, kept as the time at which it will be full again, so that its rate may change.
// Times are seconds. It may be overdrawn, since some costs are known only afterwards.
class TokenBucket {
 public:
  void take(double amount, double rate, double now) {
    full_at_ = std::max(full_at_, now) + (amount / rate);
  }

  // How long it stays overdrawn, if it holds `depth` seconds of its rate.
  [[nodiscard]] double overdrawn_for(double depth, double now) const {
    return std::max(full_at_ - depth - now, 0.0);
  }

  [[nodiscard]] bool is_full(double now) const { return full_at_ <= now; }

 private:
  double full_at_ = std::numeric_limits<double>::lowest();
};

}  // namespace camrig
