#pragma once

#include <algorithm>

namespace camrig::client {

// What a subscription adds to the lag: the time between its messages, and by UDP a lost one's too.
double pacing_lag(double tick_rate, double pose_rate, double batch_time, bool udp);

// Seconds behind the stream, which go from one value to the next at a steady pace.
class Lag {
 public:
  explicit Lag(double seconds) : from_(seconds), to_(seconds) {}

  void head_for(double seconds, double now);

  [[nodiscard]] double at(double now) const;
  [[nodiscard]] double longest() const { return std::max(from_, to_); }

 private:
  double from_;
  double to_;
  double since_ = 0;
};

}  // namespace camrig::client
