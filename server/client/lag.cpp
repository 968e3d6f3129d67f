#include "client/lag.h"

#include <cmath>

namespace camrig::client {

double pacing_lag(double tick_rate, double pose_rate, double batch_time, bool udp) {
  // So that 0.1 s is 6 ticks at 60 Hz, as it is for the server.
  constexpr double kRounding = 1e-4;
  const auto whole = [](double count) { return std::floor(count + kRounding); };
  const double stride = pose_rate >= 1 ? std::max(whole(tick_rate / pose_rate), 1.0) : 1;
  const double ticks = stride * (1 + std::floor(whole(batch_time * tick_rate) / stride));
  return ticks > 1 ? ticks * (udp ? 2 : 1) / tick_rate : 0;
}

void Lag::head_for(double seconds, double now) {
  from_ = at(now);
  to_ = seconds;
  since_ = now;
}

double Lag::at(double now) const {
  // A change takes this much longer than its own size, so the picture never stops.
  constexpr double kEasingSeconds = 0.1;
  const double progress = (now - since_) / (std::abs(to_ - from_) + kEasingSeconds);
  return std::lerp(from_, to_, std::clamp(progress, 0.0, 1.0));
}

}  // namespace camrig::client
