#pragma once

#include <optional>

namespace camrig::client {

// Estimates local time minus room time from the least delayed frames of the last few seconds. The
// estimate slews, so that render time never jumps, unless the stream itself has.
class StreamClock {
 public:
  void observe(double room_time, double arrival);

  [[nodiscard]] bool started() const { return started_; }
  [[nodiscard]] double offset_at(double local_time) const;

 private:
  void restart(double observed, double arrival);

  bool started_ = false;
  // The offset was `base_` at `base_time_`, and is on its way to `goal_`.
  double base_ = 0;
  double base_time_ = 0;
  double goal_ = 0;
  // The least offset seen in this window, and in the one before.
  double least_now_ = 0;
  double least_before_ = 0;
  double window_start_ = 0;
  std::optional<double> late_since_;
};

}  // namespace camrig::client
