#include "service/audiences/subscription.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "base/server_limits.h"

namespace camrig {

Result<Pacing> Pacing::of(double pose_rate, Seconds batch_time, std::uint32_t tick_rate) {
  if (std::isnan(pose_rate) || (pose_rate != 0 && pose_rate < 1)) {
    return invalid_field("pose_rate", "must be at least 1, or 0 for every tick, not {:g}",
                         pose_rate);
  }
  if (std::isnan(batch_time) || batch_time < 0) {
    return invalid_field("batch_time", "must be 0 or more, not {:g}", batch_time);
  }
  if (batch_time > limits::kBatchSeconds) {
    return naming_limit("batch_time",
                        invalid_field("batch_time", "must be at most {:g} s, not {:g}",
                                      limits::kBatchSeconds, batch_time));
  }
  // So that 0.1 s is 6 ticks at 60 Hz, even if it has been through a float.
  constexpr double kRounding = 1e-4;
  const auto whole = [](double count) { return static_cast<std::uint32_t>(count + kRounding); };
  const std::uint32_t stride = pose_rate == 0 ? 1 : std::max(whole(tick_rate / pose_rate), 1U);
  return Pacing{.stride = stride, .batch = 1 + (whole(batch_time * tick_rate) / stride)};
}

std::size_t Subscription::items_in(const Show& show) const {
  return poses_in(show) * (1 + (targets ? view_of(show).things_to_see() : 0));
}

}  // namespace camrig
